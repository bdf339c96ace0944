package io.emberline.agent.internal.connectors.hive;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Scan;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.files.FileTally;
import io.emberline.agent.internal.connectors.files.FileWrites;
import io.emberline.agent.internal.connectors.files.HadoopSplits;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Hive tables in any serde. Spark's Hive classes are optional, so they are known by name. */
public final class HiveConnector implements Connector {
  private static final Member TABLE = Member.method("table");
  private static final Member QUERY = Member.method("query");
  private static final Member OVERWRITE = Member.method("overwrite");
  private static final Member COLUMN_NAMES = Member.method("outputColumnNames");
  private static final Member STORAGE = Member.method("storage");
  private static final Member IS_LOCAL = Member.method("isLocal");

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (!(leaf instanceof HiveTableRelation)) {
      return null;
    }
    List<Dataset> table =
        List.of(CatalogTables.dataset(((HiveTableRelation) leaf).tableMeta(), context));
    return Source.of(table, scan -> measure(scan, table));
  }

  /** The scan counts only rows. Its files are in the RDDs that it made, one a partition. */
  private static List<Dataset> measure(Scan scan, List<Dataset> table) {
    List<RDD<?>> made = scan.claimRdds();
    FileTally tally = new FileTally(table, null);
    boolean isCounted = !made.isEmpty();
    for (RDD<?> rdd : made) {
      isCounted &= HadoopSplits.addTo(tally, rdd);
    }
    return isCounted ? tally.result(scan.rows(), null) : Measured.rows(table, scan.rows());
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    String kind = Scala.className(command);
    if (kind.equals("InsertIntoHiveTable")) {
      CatalogTable table = TABLE.get(command, CatalogTable.class);
      return insert(
          command,
          CatalogTables.dataset(table, context),
          CatalogTables.location(table, context),
          context);
    }
    if (kind.equals("InsertIntoHiveDirCommand")) {
      URI given = STORAGE.get(command, CatalogStorageFormat.class).locationUri().get();
      String path = new org.apache.hadoop.fs.Path(given).toString();
      URI folder =
          IS_LOCAL.get(command, Boolean.class) ? DatasetNames.local(path) : context.qualify(path);
      StructType schema =
          FileWrites.storedSchema(
              QUERY.get(command, LogicalPlan.class), COLUMN_NAMES.list(command, String.class));
      return insert(
          command,
          context.names().at(folder).schema(context.schema(schema)).build(),
          folder,
          context);
    }
    return null;
  }

  private static Sink insert(LogicalPlan command, Dataset target, URI location, Context context) {
    return Sink.to(List.of(target))
        .meter(FileWrites.byCommand(target))
        .storing(QUERY.get(command, LogicalPlan.class))
        .columnNames(COLUMN_NAMES.list(command, String.class))
        .jobSuffix(context.names().jobSuffix(location))
        .build()
        .withLifecycle(OVERWRITE.get(command, Boolean.class) ? Lifecycle.OVERWRITE : null);
  }
}
