package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.StandardFacets;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.jspecify.annotations.Nullable;

/** An Iceberg table behind one of Spark's, read without calling its catalog or storage. */
final class IcebergTable {
  private static final String PACKAGE = "org.apache.iceberg.spark.";
  private static final List<Member> INNER =
      List.of(Member.field("icebergTable"), Member.field("table"));
  private static final Member NAME = Member.method("name");
  private static final Member OPERATIONS = Member.field("ops");
  private static final List<Member> LOADED_METADATA =
      List.of(Member.field("currentMetadata"), Member.field("current"));
  private static final Member LOCATION = Member.method("location");
  private static final Member PROPERTIES = Member.method("properties");
  private static final Member LISTED_TABLE = Member.field("table");
  private static final Member METADATA_TYPE = Member.method("metadataTableType");

  private final V2Table inSpark;
  private final Object table;
  private final boolean isListing;

  private IcebergTable(V2Table inSpark, Object inner) {
    this.inSpark = inSpark;
    isListing = METADATA_TYPE.existsOn(inner);
    table = isListing ? LISTED_TABLE.get(inner) : inner;
  }

  /** Returns null for a table of another kind. */
  static @Nullable IcebergTable behind(@Nullable V2Table table) {
    if (table == null || !table.table().getClass().getName().startsWith(PACKAGE + "source.")) {
      return null;
    }
    for (Member field : INNER) {
      Object inner = field.find(table.table());
      if (inner != null) {
        return new IcebergTable(table, inner);
      }
    }
    throw new IllegalStateException("this version of Iceberg keeps its table elsewhere");
  }

  /** The {@code org.apache.iceberg.Table}. */
  Object table() {
    return table;
  }

  String name() {
    return NAME.get(table, String.class);
  }

  /** Whether it is a metadata table, such as {@code snapshots}, whose rows are not the table's. */
  boolean isListing() {
    return isListing;
  }

  Dataset dataset(Context context) {
    Object metadata = loadedMetadata();
    String format =
        Scala.options(PROPERTIES.find(metadata)).getOrDefault("write.format.default", "parquet");
    Dataset.Builder dataset =
        context
            .names()
            .at(context.qualify(LOCATION.get(metadata, String.class)))
            .schema(isListing ? List.of() : context.schema(inSpark.schema()));
    List<Facet> facets = new ArrayList<>(List.of(StandardFacets.storage("iceberg", format)));
    String name = fullName();
    int dot = name.indexOf('.');
    if (dot > 0 && !name.contains("/")) { // else it was loaded by its path
      IcebergCatalog catalog = new IcebergCatalog(name.substring(0, dot), context);
      facets.add(catalog.facet());
      DatasetName link = catalog.symlink(name.substring(dot + 1));
      dataset.symlinks(link == null ? List.of() : List.of(link));
    }
    return dataset.facets(facets).build();
  }

  /** The table's own getters reload its metadata when that is out of date. */
  private Object loadedMetadata() {
    Object operations = OPERATIONS.find(table);
    for (Member field : LOADED_METADATA) {
      Object metadata = field.find(operations);
      if (metadata != null) {
        return metadata;
      }
    }
    return table;
  }

  /** A table that is being created does not know its catalog yet. */
  private String fullName() {
    CatalogPlugin catalog = inSpark.catalog();
    String own = name();
    return inSpark.table() instanceof StagedTable && catalog != null && !own.contains("/")
        ? catalog.name() + "." + inSpark.qualifiedName()
        : own;
  }
}
