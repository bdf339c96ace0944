package io.emberline.agent.internal.connectors.jdbc;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Save;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcRelationProvider;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads and writes through Spark's JDBC source and catalog. A database gives only row counts. */
public final class JdbcConnector implements Connector {
  private static final Member JDBC_OPTIONS = Member.method("jdbcOptions");
  private static final Member RDD_OPTIONS = Member.field("options");
  private static final Member PARAMETERS = Member.method("parameters");
  private static final Member IDENTIFIER = Member.method("ident");
  private static final Member TABLE = Member.method("table");
  private static final Member MODE = Member.method("mode");
  private static final Member QUERY = Member.method("query");
  private static final Member COLUMN_NAMES = Member.method("outputColumnNames");
  private static final Member PUSHED_DOWN = Member.method("pushedDownOperators");
  private static final Member PUSHED_JOIN = Member.method("joinedRelationPushedDownOperators");

  private @Nullable JdbcReads reads;

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    BaseRelation relation =
        leaf instanceof LogicalRelation ? ((LogicalRelation) leaf).relation() : null;
    return relation != null && Scala.className(relation).equals("JDBCRelation")
        ? reads().source(optionsIn(JDBC_OPTIONS.get(relation)), relation.schema(), context)
        : null;
  }

  /** The RDD's schema has only the columns that one query wanted, so it is not reported. */
  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    return Scala.className(leaf).equals("JDBCRDD")
        ? reads().source(optionsIn(RDD_OPTIONS.get(leaf)), new StructType(), context).datasets()
        : null;
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (command instanceof SaveIntoDataSourceCommand) {
      return ((SaveIntoDataSourceCommand) command).dataSource() instanceof JdbcRelationProvider
          ? save((SaveIntoDataSourceCommand) command, context)
          : null;
    }
    return Scala.className(command).equals("CreateDataSourceTableAsSelectCommand")
        ? createAsSelect(command, context)
        : null;
  }

  private static Sink save(SaveIntoDataSourceCommand command, Context context) {
    Save save = Save.of(command, context);
    List<Dataset> target = target(save.options(), command.mode(), save.query(), context);
    return save.to(target).meter(outcome -> written(target, outcome)).build();
  }

  /** This command calls the provider itself, without a nested write that would name the table. */
  private static @Nullable Sink createAsSelect(LogicalPlan command, Context context) {
    CatalogTable table = TABLE.get(command, CatalogTable.class);
    String provider = String.valueOf(Scala.orNull(table.provider()));
    if (!provider.equalsIgnoreCase("jdbc")
        && !provider.matches("org\\.apache\\.spark\\..*jdbc.*")) {
      return null;
    }
    LogicalPlan query = QUERY.get(command, LogicalPlan.class);
    Map<String, String> options = Scala.options(table.storage().properties());
    List<Dataset> target = target(options, MODE.get(command, SaveMode.class), query, context);
    return Sink.to(target)
        .meter(outcome -> written(target, outcome))
        .storing(query)
        .columnNames(COLUMN_NAMES.list(command, String.class))
        .jobSuffix(CatalogTables.jobSuffix(table.identifier()))
        .build();
  }

  /** Without a URL and a table, Spark refuses the write. */
  private static List<Dataset> target(
      Map<String, String> options, SaveMode mode, LogicalPlan query, Context context) {
    String table = options.get("dbtable");
    Database database = options.containsKey("url") ? Database.open(options, context) : null;
    if (database == null || table == null || !Database.isTableName(table.trim())) {
      return List.of();
    }
    Lifecycle change =
        mode == SaveMode.Overwrite
            ? Lifecycle.OVERWRITE
            : mode == SaveMode.ErrorIfExists ? Lifecycle.CREATE : null;
    return List.of(
        database.dataset(table.trim(), query.schema(), context).lifecycle(change).build());
  }

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    List<Dataset> datasets = inCatalog(table, context);
    if (datasets == null) {
      return null;
    }
    return Source.of(
        datasets,
        scan -> {
          boolean isJoined =
              !PUSHED_JOIN.list(PUSHED_DOWN.find(scan.node()), Object.class).isEmpty();
          return Measured.rows(datasets, isJoined ? OptionalLong.empty() : scan.rows());
        });
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    List<Dataset> datasets = inCatalog(table, context);
    if (datasets == null) {
      return null;
    }
    return Sink.to(datasets)
        .meter(
            outcome -> {
              // Other statements, such as CREATE and DELETE, run in the database and count nothing.
              SparkPlan node = outcome.node();
              boolean inserts = node != null && Scala.className(node).endsWith("ExecV1");
              return inserts ? written(datasets, outcome) : datasets;
            })
        .build();
  }

  private static @Nullable List<Dataset> inCatalog(V2Table table, Context context) {
    if (!Scala.className(table.table()).equals("JDBCTable")) {
      return null;
    }
    Database database = Database.open(optionsIn(JDBC_OPTIONS.get(table.table())), context);
    String name = V2Table.qualifiedName(IDENTIFIER.get(table.table(), Identifier.class));
    Dataset.Builder dataset = database.dataset(name, table.schema(), context);
    CatalogPlugin catalog = table.catalog();
    if (catalog != null) {
      dataset.facets(
          List.of(
              StandardFacets.catalog(
                  "jdbc",
                  "jdbc",
                  catalog.name(),
                  Redactor.PATTERNS.mask(database.url.bare),
                  null)));
    }
    return List.of(dataset.build());
  }

  private static List<Dataset> written(List<Dataset> target, Outcome outcome) {
    return Measured.rows(target, outcome.rowsWrittenByTasks());
  }

  private static Map<String, String> optionsIn(Object jdbcOptions) {
    return Scala.options(PARAMETERS.get(jdbcOptions));
  }

  /** An application without JDBC loads none of the classes behind this. */
  private synchronized JdbcReads reads() {
    if (reads == null) {
      reads = new JdbcReads();
    }
    return reads;
  }
}
