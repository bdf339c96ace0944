package io.emberline.agent.internal.stores.jdbc;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcRelationProvider;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads and writes through Spark's JDBC source and catalog. A database gives only row counts. */
public final class JdbcConnector implements Connector {
  private static final String CREATE_AS_SELECT = "CreateDataSourceTableAsSelectCommand";
  private static final Accessor JDBC_OPTIONS =
      Accessor.method("JDBCRelation|JDBCTable.jdbcOptions");
  private static final Accessor HELD_OPTIONS = Accessor.field("JDBCRDD|JDBCTableCatalog.options");
  private static final Accessor PARAMETERS = Accessor.method("JDBCOptions.parameters");
  private static final Accessor IDENTIFIER = Accessor.method("JDBCTable.ident");
  private static final Accessor COLUMN_NAMES =
      Accessor.method(CREATE_AS_SELECT + ".outputColumnNames");
  private static final Accessor PUSHED_DOWN =
      Accessor.method("RowDataSourceScanExec.pushedDownOperators").ifPresent();
  private static final Accessor PUSHED_JOIN =
      Accessor.method("PushedDownOperators.joinedRelationPushedDownOperators").ifPresent();

  /** The text of a query is never quoted, since it may hold credentials. */
  private static final String PLAIN_NAME = "[\\w.\"`$\\[\\]]+";

  private static final Pattern LOGGED_TABLE =
      Pattern.compile("JDBCRelation\\((" + PLAIN_NAME + ")\\)");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    Object connector = endpoint.connector();
    switch (Scala.className(connector)) {
      case "JDBCRelation":
        return selected(optionsIn(JDBC_OPTIONS.get(connector)), endpoint.schema(), context);
      case "JDBCRDD": // its schema has only the columns that one query wanted
        return selected(optionsIn(HELD_OPTIONS.get(connector)), new StructType(), context);
      case "JDBCTable":
        List<Dataset> table = inCatalog(endpoint, JDBC_OPTIONS.get(connector), context);
        return ReadSource.of(
            table,
            scan ->
                PUSHED_JOIN.list(PUSHED_DOWN.find(scan.node()), Object.class).isEmpty()
                    ? scan.withRows(table)
                    : Dataset.sharing(table, OptionalLong.empty()));
      default:
        return null;
    }
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    Object connector = endpoint.connector();
    if (connector instanceof JdbcRelationProvider) {
      return saved(endpoint.options(), endpoint.saveMode(), endpoint.schema(), context).build();
    }
    String kind = Scala.className(connector);
    if (!kind.equals("JDBCTable") && !kind.equals("JDBCTableCatalog")) {
      return null;
    }
    Accessor options = endpoint.kind() == PlanEndpoint.Kind.TABLE ? JDBC_OPTIONS : HELD_OPTIONS;
    List<Dataset> table = inCatalog(endpoint, options.get(connector), context);
    // Other statements, such as CREATE and DELETE, run in the database and count nothing.
    return endpoint.query() == null ? WriteTarget.to(table).build() : counted(table).build();
  }

  /** This command calls the provider itself, without a nested write that would name the table. */
  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (!(command instanceof CreateDataSourceTableAsSelectCommand)) {
      return null;
    }
    CreateDataSourceTableAsSelectCommand create = (CreateDataSourceTableAsSelectCommand) command;
    String provider = String.valueOf(Scala.orNull(create.table().provider()));
    if (!provider.equalsIgnoreCase("jdbc")
        && !provider.matches("org\\.apache\\.spark\\..*jdbc.*")) {
      return null;
    }
    WriteTarget target =
        saved(
                Scala.options(create.table().storage().properties()),
                create.mode(),
                create.query().schema(),
                context)
            .storing(create.query())
            .columnNames(COLUMN_NAMES.list(command, String.class))
            .jobSuffix(context.jobSuffix(create.table().identifier()))
            .build();
    return create.mode() == SaveMode.Ignore ? target.unlessSkipped() : target;
  }

  /**
   * A log never has the URL of a read, and that of a write only if Spark was told not to redact it.
   */
  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    if (endpoint.kind() == LoggedEndpoint.Kind.SCAN && endpoint.className().contains("JDBC")) {
      String table = endpoint.find(LOGGED_TABLE);
      String read = table == null ? "the tables of a JDBC query" : "the table " + table;
      return LoggedUse.unknown(Loss.NO_LOGGED_DATABASE.of(read)).build();
    }
    Map<String, String> options = endpoint.options();
    String table = options.getOrDefault("dbtable", "");
    if (!endpoint.className().endsWith("JdbcRelationProvider") || !table.matches(PLAIN_NAME)) {
      return null;
    }
    String url = options.get("url");
    if (url == null || url.matches("jdbc:derby:\\w+(;.*)?")) { // it lies in the driver's folder
      return LoggedUse.unknown(Loss.NO_LOGGED_DATABASE.of("the table " + table)).build();
    }
    Dataset.Builder saved = Database.open(options, naming).dataset(table, new StructType(), naming);
    return LoggedUse.of(saved.lifecycle(lifecycleOf(endpoint.saveMode())).build()).build();
  }

  /** Describes what the options of a read select: a table, or the tables of a query. */
  private static ReadSource selected(
      Map<String, String> options, StructType schema, ConnectorContext context) {
    Database database = Database.open(options, context);
    String table = options.getOrDefault("dbtable", "").trim();
    String prefix = options.getOrDefault("prepareQuery", "");
    if (prefix.isBlank() && Database.isTableName(table)) {
      return ReadSource.of(List.of(database.dataset(table, schema, context).build()));
    }
    // As Spark puts it to the database.
    String query = options.getOrDefault("query", "").trim().replaceFirst(";++$", "");
    String from = table.isEmpty() ? "(" + query + "\n) spark_query" : table;
    return context.query(
        prefix + " SELECT * FROM " + from, database.dialect(), schema, database::table);
  }

  /** Without a URL and a table, Spark refuses the write. */
  private static WriteTarget.Builder saved(
      Map<String, String> options,
      @Nullable SaveMode mode,
      StructType schema,
      ConnectorContext context) {
    String table = options.get("dbtable");
    Database database = options.containsKey("url") ? Database.open(options, context) : null;
    if (database == null || table == null || !Database.isTableName(table.trim())) {
      return WriteTarget.to(List.of());
    }
    return counted(
        List.of(
            database.dataset(table.trim(), schema, context).lifecycle(lifecycleOf(mode)).build()));
  }

  private static @Nullable Lifecycle lifecycleOf(@Nullable SaveMode mode) {
    return mode == SaveMode.Append
        ? null
        : mode == SaveMode.Overwrite ? Lifecycle.OVERWRITE : Lifecycle.CREATE;
  }

  /** Spark's JDBC writer does count, so its 0 is true. */
  private static WriteTarget.Builder counted(List<Dataset> table) {
    return WriteTarget.to(table)
        .meter(result -> Dataset.sharing(table, OptionalLong.of(result.rowsCountedByTasks())));
  }

  private static List<Dataset> inCatalog(
      PlanEndpoint endpoint, Object options, ConnectorContext context) {
    Database database = Database.open(optionsIn(options), context);
    Identifier name =
        endpoint.identifier() != null
            ? endpoint.identifier()
            : IDENTIFIER.get(endpoint.connector(), Identifier.class);
    Dataset.Builder dataset =
        database.dataset(PlanEndpoint.qualifiedName(name), endpoint.schema(), context);
    CatalogPlugin catalog = endpoint.catalog();
    if (catalog != null) {
      dataset.facets(
          List.of(context.catalogFacet("jdbc", "jdbc", catalog.name(), database.url.bare, null)));
    }
    return List.of(dataset.build());
  }

  private static Map<String, String> optionsIn(Object jdbcOptions) {
    return Scala.options(PARAMETERS.get(jdbcOptions));
  }
}
