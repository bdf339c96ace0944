package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.agent.spi.spark.Scala;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A place that is read or written, with all that the plan says, whichever node held it. */
@AutoValue
public abstract class PlanEndpoint implements Endpoint, Place {
  PlanEndpoint() {}

  /** Says what {@link #connector} is. */
  public enum Kind {
    /** The {@code BaseRelation} of a V1 read. */
    RELATION,
    /** A {@code HiveTableRelation}. */
    HIVE_TABLE,
    /** The {@code CreatableRelationProvider} of a V1 save. */
    PROVIDER,
    /** The {@code DataSource} of a V1 stream. */
    STREAM_SOURCE,
    /** A V2 {@code Table}, which every sink of a stream is too. */
    TABLE,
    /** A leaf of the logical plan that a library has added, and that holds none of the above. */
    NODE,
    /** An RDD without parents. */
    RDD,
    /** The V2 catalog of a table that only {@link #identifier} names, since it is gone. */
    CATALOG
  }

  public abstract Kind kind();

  @Override
  public abstract Object connector();

  @Override
  public abstract Map<String, String> options();

  @Override
  public abstract boolean isWrite();

  /** The columns read or written; none for an RDD. Asking a table itself may call the storage. */
  public abstract StructType schema();

  public abstract boolean isStreaming();

  /** The entry in Spark's session catalog, for a table that was named. */
  public abstract @Nullable CatalogTable catalogTable();

  public abstract @Nullable CatalogPlugin catalog();

  /** The name in {@link #catalog}; after a rename, the new one. */
  public abstract @Nullable Identifier identifier();

  /** The rows being written, if this is a write that has any. */
  public abstract @Nullable LogicalPlan query();

  @Override
  public abstract @Nullable SaveMode saveMode();

  public abstract Builder toBuilder();

  /** Starts a read without options or columns. */
  public static Builder of(Kind kind, Object connector) {
    return new AutoValue_PlanEndpoint.Builder()
        .kind(kind)
        .connector(connector)
        .options(Map.of())
        .isWrite(false)
        .schema(new StructType())
        .isStreaming(false);
  }

  /** Returns the name of the connector's class; for a V1 stream, that of its provider. */
  @Override
  public final String className() {
    Object connector = connector();
    return connector instanceof DataSource
        ? ((DataSource) connector).providingClass().getName()
        : connector.getClass().getName();
  }

  @Override
  public final @Nullable URI location(Naming naming) {
    CatalogTable entry = catalogTable();
    String path = options().get("path");
    return entry != null
        ? naming.tables().location(entry)
        : path == null ? null : naming.qualify(path);
  }

  @Override
  public final @Nullable TableIdentifier table() {
    CatalogTable entry = catalogTable();
    CatalogPlugin catalog = catalog();
    Identifier name = identifier();
    if (catalog == null || name == null) {
      return entry == null ? null : entry.identifier();
    }
    return TableIdentifier.apply(
        name.name(),
        Option.apply(String.join(".", name.namespace())),
        Option.apply(catalog.name()));
  }

  /** Whether the connector's object is of this class, or of one that extends it. */
  public final boolean isA(String className) {
    Class<?> type = connector().getClass();
    while (type != null && !type.getName().equals(className)) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  /** Returns {@code db.table} without the catalog's name, or null outside a V2 catalog. */
  public final @Nullable String qualifiedName() {
    Identifier identifier = identifier();
    return identifier == null ? null : qualifiedName(identifier);
  }

  public static String qualifiedName(Identifier identifier) {
    return identifier.namespace().length == 0
        ? identifier.name()
        : String.join(".", identifier.namespace()) + "." + identifier.name();
  }

  /** Collects an endpoint's properties. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder kind(Kind kind);

    abstract Builder connector(Object connector);

    abstract Builder options(Map<String, String> options);

    /** Takes a Scala or Java map. */
    public final Builder withOptions(@Nullable Object options) {
      return options(Collections.unmodifiableMap(Scala.options(options)));
    }

    public abstract Builder isWrite(boolean isWrite);

    public abstract Builder schema(StructType schema);

    public abstract Builder isStreaming(boolean isStreaming);

    public abstract Builder catalogTable(@Nullable CatalogTable table);

    public abstract Builder catalog(@Nullable CatalogPlugin catalog);

    public abstract Builder identifier(@Nullable Identifier identifier);

    public abstract Builder query(@Nullable LogicalPlan query);

    public abstract Builder saveMode(@Nullable SaveMode mode);

    public abstract PlanEndpoint build();
  }
}
