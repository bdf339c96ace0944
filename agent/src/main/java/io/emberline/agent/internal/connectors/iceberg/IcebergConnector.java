package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Contexts;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Iceberg tables in any catalog or by path, with their snapshots and reports. */
public final class IcebergConnector implements Connector {

  private static final Member TABLE = Member.method("table");
  private static final Member ORIGINAL_TABLE = Member.method("originalTable");

  private static final Set<String> REMOVALS =
      Set.of("DeleteFromTable", "DeleteFromTableWithFilters", "TruncateTable");

  /** The statements of Iceberg's SQL extension, whose plans hold only the table's name. */
  private static final Set<String> ALTERS =
      Set.of(
          "AddPartitionField",
          "DropPartitionField",
          "ReplacePartitionField",
          "SetIdentifierFields",
          "DropIdentifierFields",
          "SetWriteDistributionAndOrdering",
          "CreateOrReplaceBranch",
          "CreateOrReplaceTag",
          "DropBranch",
          "DropTag");

  /** The table after such a statement. */
  private static final class Altered {
    final V2Table table;

    Altered(V2Table table) {
      this.table = table;
    }
  }

  private final boolean addsReporter;

  public IcebergConnector(boolean addsReporter) {
    this.addsReporter = addsReporter;
    Commits.hearOnly(Contexts.current());
    // A procedure may commit before any plan has shown a table.
    Guard.run("listen to Iceberg", () -> listen(Thread.currentThread().getContextClassLoader()));
  }

  private static void listen(@Nullable ClassLoader loader) {
    try {
      Hooks.listen(loader);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of Iceberg takes no listener: " + e, e);
    }
  }

  @Override
  public @Nullable Object before(Moment moment) {
    if (!moment.isLive()) {
      return null;
    }
    if (IcebergProcedures.calledBy(moment.plan()) != null) {
      listen(moment.plan().getClass().getClassLoader());
      return Commits.open(moment.executionId(), moment.session());
    }
    boolean writes = false;
    for (LogicalPlan command : moment.commands()) {
      IcebergTable target = IcebergTable.behind(targetOf(command));
      if (target != null) {
        writes = true;
        ClassLoader loader = target.table().getClass().getClassLoader();
        listen(loader);
        if (addsReporter) {
          Guard.run("add its reporter to an Iceberg table", () -> addReporter(loader, target));
        }
      }
    }
    return writes ? Commits.open(moment.executionId(), null) : null;
  }

  private static void addReporter(ClassLoader loader, IcebergTable target) {
    try {
      Objects.requireNonNull(Hooks.listen(loader)).reportCommitsOf(target.table());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of Iceberg keeps it elsewhere: " + e, e);
    }
  }

  private static @Nullable V2Table targetOf(LogicalPlan plan) {
    String kind = Scala.className(plan);
    if (kind.equals("WriteToMicroBatchDataSource") && TABLE.find(plan) instanceof Table) {
      return V2Table.of(TABLE.get(plan, Table.class), null, null, Map.of(), new StructType());
    }
    if (!(plan instanceof V2WriteCommand)
        && !kind.equals("WriteToMicroBatchDataSource")
        && !REMOVALS.contains(kind)) {
      return null;
    }
    return V2Table.below(
        (ORIGINAL_TABLE.existsOn(plan) ? ORIGINAL_TABLE : TABLE).get(plan, LogicalPlan.class));
  }

  @Override
  public @Nullable Object after(Moment moment) {
    if (moment.isLive()) {
      Commits.close(moment.executionId());
    }
    V2Table table =
        ALTERS.contains(Scala.className(moment.plan()))
            ? IcebergCatalog.lookUp(moment.session(), TABLE.list(moment.plan(), String.class))
            : null;
    return table == null ? null : new Altered(table);
  }

  @Override
  public @Nullable Source readTable(V2Table inSpark, Context context) {
    IcebergTable table = IcebergTable.behind(inSpark);
    if (table == null) {
      return null;
    }
    Dataset dataset = table.dataset(context);
    return table.isListing()
        ? Source.kept(List.of(dataset), null, inSpark.schema())
        : Source.of(
            List.of(dataset),
            scan -> List.of(IcebergScans.measure(dataset, scan, context.problems())));
  }

  @Override
  public @Nullable Sink writeTable(V2Table inSpark, Context context) {
    IcebergTable table = IcebergTable.behind(inSpark);
    if (table == null) {
      return null;
    }
    List<Dataset> datasets = List.of(table.dataset(context));
    if (inSpark.options().containsKey("rewritten-file-scan-task-set-id")
        || Scala.className(inSpark.table()).equals("SparkRewriteTable")) {
      return Sink.to(datasets).isCommittedLater(true).build();
    }
    Commits commits = context.note(Commits.class).orElse(null);
    if (commits == null) { // it commits no snapshot, or we cannot hear of it
      return (inSpark.query() == null ? Sink.to(datasets) : Sink.counted(datasets)).build();
    }
    return Sink.to(datasets)
        .meter(outcome -> List.of(written(datasets.get(0), table, commits.claim(table), outcome)))
        .build();
  }

  private static Dataset written(
      Dataset dataset, IcebergTable table, List<Commit> commits, Outcome outcome) {
    if (commits.isEmpty() && outcome.rowsCommitted().orElse(0) > 0) {
      // A stream's batch that had been committed before a restart, or a commit on another thread.
      return dataset;
    }
    Dataset written = Commits.applied(commits, dataset, table);
    return written.toBuilder()
        .rowChanges(commits.size() == 1 ? IcebergRowChanges.of(outcome, commits.get(0)) : null)
        .build();
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (ALTERS.contains(Scala.className(command))) {
      V2Table table = context.note(Altered.class).map(note -> note.table).orElse(null);
      return table == null
          ? Sink.to(List.of()).isNamedLater(true).build()
          : context.writeTable(table).withLifecycle(Lifecycle.ALTER).toBuilder()
              .jobSuffix(table.qualifiedName())
              .build();
    }
    String procedure = IcebergProcedures.calledBy(command);
    Commits commits = procedure == null ? null : context.note(Commits.class).orElse(null);
    return commits == null
        ? null
        : Sink.to(List.of())
            .isNamedLater(true)
            .meter(outcome -> IcebergProcedures.outputs(commits.all(), context))
            .jobSuffix(procedure)
            .build();
  }

  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    return IcebergScans.behind(leaf, context);
  }

  /** Maintenance, such as expiring snapshots, finds its files by querying metadata tables. */
  @Override
  public boolean isInternal(LogicalPlan plan, String callSite) {
    return !(plan instanceof Command) && callSite.contains("\norg.apache.iceberg.spark.");
  }
}
