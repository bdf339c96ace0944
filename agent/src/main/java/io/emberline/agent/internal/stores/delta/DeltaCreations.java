package io.emberline.agent.internal.stores.delta;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.SessionTables;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * CREATE and REPLACE TABLE, with or without a query. The write nested in one only collects the
 * query, and Delta runs it when the table is committed, so the statement itself is the target.
 */
final class DeltaCreations {
  private static final String COMMANDS =
      "CreateTable|ReplaceTable|CreateTableAsSelect|ReplaceTableAsSelect";
  private static final Set<String> KINDS = Set.of(COMMANDS.split("\\|"));
  private static final Accessor NAME = Accessor.method(COMMANDS + ".name");
  private static final Accessor SPEC = Accessor.method(COMMANDS + ".tableSpec");
  private static final Accessor SCHEMA = Accessor.method(COMMANDS + ".tableSchema");
  private static final Accessor PROVIDER = Accessor.method("TableSpec.provider");
  private static final Accessor LOCATION = Accessor.method("TableSpec.location");
  private static final Accessor QUERY = Accessor.method("CreateTableAsSelect.query").ifPresent();
  private static final Accessor OPTIONS =
      Accessor.method("CreateTableAsSelect.writeOptions").ifPresent();
  private static final Accessor IF_NOT_EXISTS =
      Accessor.method("CreateTable.ignoreIfExists").ifPresent();

  private DeltaCreations() {}

  static @Nullable WriteTarget target(
      LogicalPlan command, DeltaCommitWatch watch, ConnectorContext context) {
    ResolvedIdentifier name = nameIn(command, context);
    if (name == null) {
      return null;
    }
    Map<String, String> options = Scala.options(OPTIONS.find(command));
    context.registerSecrets(options);
    WriteTarget.Builder target =
        WriteTarget.namedLater()
            .meter(
                result ->
                    Boolean.TRUE.equals(IF_NOT_EXISTS.find(command))
                            && DeltaWrites.committedNothing(result, watch)
                        ? List.of()
                        : measure(command, name, options, result, watch, context))
            .jobSuffix(PlanEndpoint.qualifiedName(name.identifier()));
    QUERY.optional(command, LogicalPlan.class).ifPresent(target::storing);
    return target
        .build()
        .withLifecycle(
            Scala.className(command).startsWith("Create") ? Lifecycle.CREATE : Lifecycle.OVERWRITE);
  }

  /**
   * Measures a commit to a table whose plan may not say where it lies. The usual place is taken
   * only if the commit is found there.
   */
  static List<Dataset> measureByName(
      @Nullable TableIdentifier name,
      @Nullable URI given,
      StructType schema,
      Map<String, String> options,
      WriteResult result,
      DeltaCommitWatch watch,
      ConnectorContext context) {
    SessionTables tables = context.tables();
    URI known = given != null || name == null ? given : tables.knownLocation(name);
    URI location = known != null ? known : tables.usualLocation(Objects.requireNonNull(name));
    DeltaTable table = new DeltaTable(location, name);
    Dataset dataset = table.dataset(schema, context);
    Runnable remember =
        () -> {
          if (name != null && !result.hasFailed()) {
            tables.created(name, location, dataset, given == null);
          }
        };
    DeltaWrites writes = new DeltaWrites(table, options, watch, context);
    if (known != null || name == null) {
      remember.run();
      return writes.measure(dataset, dataset, result, () -> {});
    }
    return writes.measure(
        dataset, tables.byName(name).schema(dataset.schema()).build(), result, remember);
  }

  private static List<Dataset> measure(
      LogicalPlan command,
      ResolvedIdentifier name,
      Map<String, String> options,
      WriteResult result,
      DeltaCommitWatch watch,
      ConnectorContext context) {
    Identifier id = name.identifier();
    StructType schema = SCHEMA.get(command, StructType.class);
    String database = String.join(".", id.namespace());
    if (database.equalsIgnoreCase("delta") && id.name().contains("/")) {
      return measureByName(
          null, context.qualify(id.name()), schema, options, result, watch, context);
    }
    TableIdentifier table =
        TableIdentifier.apply(
            id.name(), Option.apply(database), Option.apply(name.catalog().name()));
    URI given =
        LOCATION.optional(SPEC.get(command), String.class).map(context::qualify).orElse(null);
    if (given != null || result.hasFailed() || name.catalog() instanceof CatalogExtension) {
      return measureByName(table, given, schema, options, result, watch, context);
    }
    // A catalog of its own, which may be asked where it has put the table.
    result.refineLater(
        Lookup.of(
            "load the new table " + table.unquotedString(),
            name.catalog().name(),
            () -> ((TableCatalog) name.catalog()).loadTable(id),
            made ->
                measureByName(
                    table,
                    DeltaTable.held(made, null, context).location,
                    schema,
                    options,
                    result,
                    watch,
                    context)));
    return List.of(context.dataset(name.catalog().name(), PlanEndpoint.qualifiedName(id)).build());
  }

  /** Returns the name of the Delta table that a command creates, or null if it creates none. */
  private static @Nullable ResolvedIdentifier nameIn(
      LogicalPlan command, ConnectorContext context) {
    Object name = KINDS.contains(Scala.className(command)) ? NAME.find(command) : null;
    if (!(name instanceof ResolvedIdentifier)) {
      return null;
    }
    ResolvedIdentifier resolved = (ResolvedIdentifier) name;
    String usual =
        DeltaTable.isDeltas(resolved.catalog())
            ? context.session().sessionState().conf().defaultDataSourceName()
            : "";
    return PROVIDER
            .optional(SPEC.get(command), String.class)
            .orElse(usual)
            .equalsIgnoreCase("delta")
        ? resolved
        : null;
  }
}
