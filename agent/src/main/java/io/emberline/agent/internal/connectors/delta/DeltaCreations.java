package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Lookups;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * CREATE and REPLACE TABLE, with or without a query. The write nested in one only collects the
 * query, and Delta runs it when the table is committed, so the statement itself is the sink.
 */
final class DeltaCreations {
  private static final Set<String> KINDS =
      Set.of("CreateTable", "ReplaceTable", "CreateTableAsSelect", "ReplaceTableAsSelect");
  private static final Member NAME = Member.method("name");
  private static final Member SPEC = Member.method("tableSpec");
  private static final Member PROVIDER = Member.method("provider");
  private static final Member LOCATION = Member.method("location");
  private static final Member SCHEMA = Member.method("tableSchema");
  private static final Member QUERY = Member.method("query");
  private static final Member OPTIONS = Member.method("writeOptions");
  private static final Member IGNORE_IF_EXISTS = Member.method("ignoreIfExists");

  /** Where the catalog put the table. */
  private static final class Created {
    final String location;

    Created(String location) {
      this.location = location;
    }
  }

  private DeltaCreations() {}

  /** Returns the name of the Delta table that a command creates, or null if it creates none. */
  private static @Nullable ResolvedIdentifier nameIn(LogicalPlan command, SparkSession session) {
    Object name = KINDS.contains(Scala.className(command)) ? NAME.find(command) : null;
    if (!(name instanceof ResolvedIdentifier)) {
      return null;
    }
    ResolvedIdentifier resolved = (ResolvedIdentifier) name;
    String provider =
        PROVIDER
            .optional(SPEC.find(command), String.class)
            .orElseGet(
                () ->
                    DeltaTable.isDeltas(resolved.catalog())
                        ? session.sessionState().conf().defaultDataSourceName()
                        : "");
    return provider.equalsIgnoreCase("delta") ? resolved : null;
  }

  private static @Nullable TableIdentifier inSession(ResolvedIdentifier name) {
    Identifier id = name.identifier();
    return isPath(id) || id.namespace().length != 1
        ? null
        : TableIdentifier.apply(
            id.name(),
            scala.Option.apply(id.namespace()[0]),
            scala.Option.apply(name.catalog().name()));
  }

  private static boolean isPath(Identifier id) {
    return id.namespace().length == 1
        && id.namespace()[0].equalsIgnoreCase("delta")
        && id.name().contains("/");
  }

  static @Nullable Object after(Moment moment) {
    ResolvedIdentifier name = nameIn(moment.plan(), moment.session());
    TableIdentifier table = name == null || moment.hasFailed() ? null : inSession(name);
    if (name == null || table == null) {
      return null;
    }
    if (name.catalog() instanceof DelegatingCatalogExtension) {
      CatalogTable entry = Lookups.sessionTable(moment.session(), table);
      return entry == null
          ? null
          : new Created(new org.apache.hadoop.fs.Path(entry.location()).toString());
    }
    V2Table loaded = Lookups.table((TableCatalog) name.catalog(), name.identifier());
    return loaded != null && DeltaTable.isDeltas(loaded.table())
        ? new Created(DeltaTable.pathOf(loaded.table()))
        : null;
  }

  static @Nullable Sink sink(LogicalPlan command, Context context) {
    ResolvedIdentifier name = nameIn(command, context.session());
    if (name == null) {
      return null;
    }
    LogicalPlan query = QUERY.optional(command, LogicalPlan.class).orElse(null);
    Sink.Builder sink =
        Sink.to(List.of())
            .isNamedLater(true)
            .meter(outcome -> created(command, name, outcome, context))
            .jobSuffix(V2Table.qualifiedName(name.identifier()));
    return (query == null ? sink : sink.storing(query)).build();
  }

  private static List<Dataset> created(
      LogicalPlan command, ResolvedIdentifier name, Outcome outcome, Context context) {
    boolean didNothing =
        Boolean.TRUE.equals(IGNORE_IF_EXISTS.find(command))
            && !outcome.hasFailed()
            && context.note(Window.class).map(window -> window.lastVersion == null).orElse(false);
    Map<String, String> options = context.hidingSecrets(Scala.options(OPTIONS.find(command)));
    URI location = didNothing ? null : locationOf(command, name, context);
    if (location == null) {
      return List.of();
    }
    DeltaTable table = new DeltaTable(location, inSession(name));
    Lifecycle change =
        Scala.className(command).startsWith("Create") ? Lifecycle.CREATE : Lifecycle.OVERWRITE;
    Dataset dataset =
        table.dataset(SCHEMA.get(command, StructType.class), context).toBuilder()
            .lifecycle(change)
            .build();
    return List.of(new DeltaWrites(table, options, context).measure(dataset, outcome));
  }

  private static @Nullable URI locationOf(
      LogicalPlan command, ResolvedIdentifier name, Context context) {
    String known =
        isPath(name.identifier())
            ? name.identifier().name()
            : context
                .note(Created.class)
                .map(note -> note.location)
                .or(() -> LOCATION.optional(SPEC.find(command), String.class))
                .orElse(null);
    TableIdentifier table = inSession(name);
    return known != null
        ? context.qualify(known)
        : table == null ? null : context.metastore().defaultLocation(table);
  }
}
