package io.emberline.agent.internal.connectors.v2;

import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Lookups;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.datasources.v2.V2SessionCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Create, alter, rename, truncate and drop in a V2 catalog, which is asked where the plan is
 * silent.
 */
public final class V2Statements implements Connector {
  private static final Map<String, Lifecycle> CHANGES = changes();

  private static final Member NEW_NAME = Member.method("newName");
  private static final Member IGNORE_IF_EXISTS = Member.method("ignoreIfExists");

  /** A catalog's answer: a {@link V2Table} or a {@link CatalogTable}. */
  private static class Answer {
    final Object table;

    Answer(Object table) {
      this.table = table;
    }
  }

  private static final class Before extends Answer {
    Before(Object table) {
      super(table);
    }
  }

  private static final class After extends Answer {
    After(Object table) {
      super(table);
    }
  }

  private static Map<String, Lifecycle> changes() {
    Map<String, Lifecycle> changes = new HashMap<>();
    changes.put("CreateTable", Lifecycle.CREATE);
    changes.put("ReplaceTable", Lifecycle.OVERWRITE);
    changes.put("DropTable", Lifecycle.DROP);
    changes.put("RenameTable", Lifecycle.RENAME);
    changes.put("TruncateTable", Lifecycle.TRUNCATE);
    for (String alter :
        List.of(
            "AddColumns",
            "AlterColumn",
            "AlterColumns",
            "DropColumns",
            "RenameColumn",
            "ReplaceColumns",
            "SetTableLocation",
            "SetTableProperties",
            "UnsetTableProperties",
            "CommentOnTable",
            "AlterTableClusterBy",
            "AddPartitions",
            "DropPartitions",
            "RenamePartitions",
            "TruncatePartition")) {
      changes.put(alter, Lifecycle.ALTER);
    }
    return changes;
  }

  /** Whether a command changes a table as a whole, and writes no rows. */
  public static boolean handles(LogicalPlan command) {
    return CHANGES.containsKey(Scala.className(command));
  }

  @Override
  public @Nullable Object before(Moment moment) {
    Lifecycle change = CHANGES.get(Scala.className(moment.plan()));
    boolean mayDoNothing =
        change == Lifecycle.CREATE
            && moment.isLive()
            && Boolean.TRUE.equals(IGNORE_IF_EXISTS.find(moment.plan()));
    Object table = mayDoNothing || change == Lifecycle.DROP ? lookUp(moment, false) : null;
    return table == null ? null : new Before(table);
  }

  @Override
  public @Nullable Object after(Moment moment) {
    Lifecycle change = CHANGES.get(Scala.className(moment.plan()));
    Object table =
        change == null || change == Lifecycle.DROP || change == Lifecycle.TRUNCATE
            ? null
            : lookUp(moment, change == Lifecycle.RENAME && !moment.hasFailed());
    return table == null ? null : new After(table);
  }

  private static @Nullable Object lookUp(Moment moment, boolean isRenamed) {
    LogicalPlan target = targetOf(moment.plan());
    CatalogPlugin catalog = catalogOf(target);
    Identifier name = nameOf(target);
    if (!(catalog instanceof TableCatalog) || name == null) {
      return null;
    }
    List<Identifier> candidates =
        isRenamed ? newNames(name, NEW_NAME.list(moment.plan(), String.class)) : List.of(name);
    for (Identifier candidate : candidates) {
      // Loading a table through an extension of the session catalog, such as Delta's, may run jobs.
      boolean isInSession =
          catalog instanceof V2SessionCatalog || catalog instanceof DelegatingCatalogExtension;
      Object table =
          isInSession
              ? sessionTable(moment, candidate)
              : Lookups.table((TableCatalog) catalog, candidate);
      if (table != null) {
        return table;
      }
    }
    return null;
  }

  private static @Nullable CatalogTable sessionTable(Moment moment, Identifier name) {
    return name.namespace().length != 1
        ? null
        : Lookups.sessionTable(
            moment.session(),
            TableIdentifier.apply(name.name(), scala.Option.apply(name.namespace()[0])));
  }

  /** Catalogs differ on a new name without a namespace, and on one that starts with their own. */
  private static List<Identifier> newNames(Identifier old, List<String> parts) {
    String table = parts.get(parts.size() - 1);
    String[] namespace = parts.subList(0, parts.size() - 1).toArray(new String[0]);
    String[] other =
        namespace.length == 0
            ? old.namespace()
            : Arrays.copyOfRange(namespace, 1, namespace.length);
    return List.of(Identifier.of(namespace, table), Identifier.of(other, table));
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    Lifecycle change = CHANGES.get(Scala.className(command));
    LogicalPlan target = change == null ? null : targetOf(command);
    Identifier name = nameOf(target);
    if (target == null || name == null) {
      return null;
    }
    Answer before = context.note(Before.class).orElse(null);
    Answer answer = change == Lifecycle.DROP ? before : context.note(After.class).orElse(null);
    V2Table planned = V2Table.in(target);
    boolean isLate = change != Lifecycle.TRUNCATE && answer == null;
    Object table = answer != null ? answer.table : context.hasEnded() || !isLate ? planned : null;
    if (table == null || (change == Lifecycle.CREATE && before != null)) {
      return Sink.to(List.of()).isNamedLater(true).build();
    }
    // The session catalog only lists a table that keeps its own metadata, as Delta's does.
    boolean isOnlyListed =
        table instanceof CatalogTable && planned != null && !(planned.table() instanceof V1Table);
    Sink sink =
        describe(
                isOnlyListed && planned != null && change != Lifecycle.RENAME ? planned : table,
                context)
            .withLifecycle(change);
    if (change == Lifecycle.RENAME && planned != null) {
      List<Dataset> old = context.writeTable(planned).datasets();
      sink =
          sink.map(
              renamed ->
                  renamed.toBuilder()
                      .previousName(old.isEmpty() ? null : old.get(0).name())
                      .build());
    }
    boolean hasSuffix =
        change != Lifecycle.DROP && change != Lifecycle.RENAME && change != Lifecycle.TRUNCATE;
    return sink.toBuilder().jobSuffix(hasSuffix ? V2Table.qualifiedName(name) : null).build();
  }

  private static Sink describe(Object table, Context context) {
    return table instanceof CatalogTable
        ? Sink.to(List.of(CatalogTables.dataset((CatalogTable) table, context))).build()
        : context.writeTable((V2Table) table);
  }

  private static @Nullable LogicalPlan targetOf(LogicalPlan command) {
    List<LogicalPlan> children = Plans.children(command);
    return children.isEmpty() ? null : children.get(0);
  }

  private static @Nullable CatalogPlugin catalogOf(@Nullable LogicalPlan target) {
    if (target instanceof ResolvedTable) {
      return ((ResolvedTable) target).catalog();
    }
    return target instanceof ResolvedIdentifier ? ((ResolvedIdentifier) target).catalog() : null;
  }

  private static @Nullable Identifier nameOf(@Nullable LogicalPlan target) {
    if (target instanceof ResolvedTable) {
      return ((ResolvedTable) target).identifier();
    }
    return target instanceof ResolvedIdentifier ? ((ResolvedIdentifier) target).identifier() : null;
  }
}
