package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Facet;
import io.emberline.facets.internal.StandardFacets;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A Delta table, known by its folder and perhaps by an entry in a catalog. */
final class DeltaTable {
  static final String PACKAGE = "org.apache.spark.sql.delta.";
  private static final Member PATH = Member.method("path");
  private static final Member LOG = Member.field("deltaLog");
  private static final Member DATA_PATH = Member.method("dataPath");
  private static final Member CATALOG_TABLE = Member.method("catalogTable");

  final URI location;
  private final @Nullable TableIdentifier name;

  DeltaTable(URI location, @Nullable TableIdentifier name) {
    this.location = location;
    this.name = name;
  }

  static boolean isDeltas(Object value) {
    return value.getClass().getName().startsWith(PACKAGE);
  }

  static DeltaTable of(CatalogTable table, Context context) {
    return new DeltaTable(CatalogTables.location(table, context), table.identifier());
  }

  /** Takes a file index, relation, V2 table or stream sink. It never makes Delta open the log. */
  static DeltaTable held(Object holder, @Nullable CatalogTable inCatalog, Context context) {

    CatalogTable table =
        inCatalog != null
            ? inCatalog
            : CATALOG_TABLE.optional(holder, CatalogTable.class).orElse(null);
    return new DeltaTable(
        context.qualify(pathOf(holder)), table == null ? null : table.identifier());
  }

  static String pathOf(Object holder) {
    Object log = LOG.find(holder);
    return (log != null ? DATA_PATH.get(log) : PATH.get(holder)).toString();
  }

  /** Returns the table of a leaf, or null if it is not Delta's. */
  static @Nullable DeltaTable in(LogicalPlan leaf, Context context) {
    if (leaf instanceof LogicalRelation) {
      LogicalRelation relation = (LogicalRelation) leaf;
      Object holder = holderIn(relation);
      return isDeltas(holder) ? held(holder, Scala.orNull(relation.catalogTable()), context) : null;
    }
    V2Table table = V2Table.in(leaf);
    return table != null && isDeltas(table.table()) ? held(table.table(), null, context) : null;
  }

  static Object holderIn(LogicalRelation leaf) {
    return leaf.relation() instanceof HadoopFsRelation
        ? ((HadoopFsRelation) leaf.relation()).location()
        : leaf.relation();
  }

  Dataset dataset(StructType schema, Context context) {
    Dataset.Builder dataset =
        context.names().at(location).schema(context.schema(V2Table.withoutMetadataColumns(schema)));
    List<Facet> facets = new ArrayList<>(List.of(StandardFacets.storage("delta", "parquet")));
    if (name != null) {
      context.metastore().describe(dataset, name, location);
      String catalog = Scala.orNull(name.catalog());
      facets.add(
          StandardFacets.catalog(
              "delta", "delta", catalog == null ? "spark_catalog" : catalog, null, null));
    }
    return dataset.facets(facets).build();
  }
}
