package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A V2 table with all that a plan says about it, whichever kind of node held it. */
@AutoValue
public abstract class V2Table {
  private static final Member RELATION = Member.method("relation");
  private static final Member TABLE = Member.method("table");
  private static final Member CATALOG = Member.method("catalog");
  private static final Member IDENTIFIER = Member.method("identifier");
  private static final Member OPTIONS = Member.method("options");
  private static final Member STREAM_OPTIONS = Member.method("extraOptions");

  public abstract Table table();

  public abstract @Nullable CatalogPlugin catalog();

  public abstract @Nullable Identifier identifier();

  /** The options of the read or write. Keys ignore letter case. */
  public abstract Map<String, String> options();

  /** The columns read or written. Asking the table itself may call the storage. */
  public abstract StructType schema();

  /** The rows being written, if this is a write that has any. */
  public abstract @Nullable LogicalPlan query();

  public static V2Table of(
      Table table,
      @Nullable CatalogPlugin catalog,
      @Nullable Identifier identifier,
      Map<String, String> options,
      StructType schema) {
    return new AutoValue_V2Table(table, catalog, identifier, Scala.options(options), schema, null);
  }

  /** Returns the table of a relation, a scan relation or a resolved name; else null. */
  public static @Nullable V2Table in(LogicalPlan node) {
    String kind = Scala.className(node);
    if (kind.endsWith("DataSourceV2ScanRelation")) {
      return in(RELATION.get(node, LogicalPlan.class));
    }
    boolean holdsTable =
        kind.endsWith("DataSourceV2Relation")
            || kind.equals("StreamingRelationV2")
            || kind.equals("ResolvedTable");
    Object table = holdsTable ? TABLE.find(node) : null;
    if (!(table instanceof Table)) {
      return null;
    }
    if (Scala.className(table).equals("RowLevelOperationTable")) { // the target of a MERGE, as read
      table = TABLE.get(table);
    }
    return of(
        (Table) table,
        CATALOG.optional(node, CatalogPlugin.class).orElse(null),
        IDENTIFIER.optional(node, Identifier.class).orElse(null),
        Scala.options(OPTIONS.existsOn(node) ? OPTIONS.find(node) : STREAM_OPTIONS.find(node)),
        withoutMetadataColumns(node.schema()));
  }

  /** Returns the table of a command's target, which may have an alias. */
  public static @Nullable V2Table below(LogicalPlan target) {
    return in(Plans.bottom(target));
  }

  /** Leaves out hidden columns such as {@code _file}, which a query may have asked for. */
  public static StructType withoutMetadataColumns(StructType schema) {
    List<StructField> stored = new ArrayList<>();
    for (StructField field : schema.fields()) {
      if (!field.metadata().contains("__metadata_col")) {
        stored.add(field);
      }
    }
    return stored.size() == schema.fields().length ? schema : DataTypes.createStructType(stored);
  }

  public final V2Table writing(LogicalPlan query, Map<String, String> more) {
    Map<String, String> all = Scala.options(options());
    all.putAll(more);
    return new AutoValue_V2Table(table(), catalog(), identifier(), all, schema(), query);
  }

  /** Returns {@code db.table} without the catalog's name, or null outside a catalog. */
  public final @Nullable String qualifiedName() {
    Identifier identifier = identifier();
    return identifier == null ? null : qualifiedName(identifier);
  }

  public static String qualifiedName(Identifier identifier) {
    return identifier.namespace().length == 0
        ? identifier.name()
        : String.join(".", identifier.namespace()) + "." + identifier.name();
  }
}
