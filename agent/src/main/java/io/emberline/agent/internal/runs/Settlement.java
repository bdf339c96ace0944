package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.columns.ColumnTracer;
import io.emberline.agent.internal.columns.Leaves;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.rdd.RddInputs;
import io.emberline.agent.internal.plans.Reads;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.jspecify.annotations.Nullable;

/** Works out an action's datasets: as planned while it runs, and with their figures at its end. */
final class Settlement {
  private static final Member COMMIT_PROGRESS = Member.method("commitProgress");
  private static final Member COMMITTED_ROWS = Member.method("numOutputRows");

  private final Action action;
  private final RunOptions options;
  private final Map<Long, List<Execution>> nested = new HashMap<>();
  private final Reads reads;
  private final boolean hasEnded;

  private Settlement(Action action, RunOptions options, boolean hasEnded) {
    this.action = action;
    this.options = options;
    this.hasEnded = hasEnded;
    reads = new Reads(action.work.totals, action.work.jobRdds);
    for (Execution execution : action.executions.values()) {
      Execution parent = action.parentOf(execution);
      if (parent != null) {
        nested.computeIfAbsent(parent.id, id -> new ArrayList<>()).add(execution);
      }
    }
  }

  static Report planned(Action action, RunOptions options) {
    return new Settlement(action, options, false).report();
  }

  static Report settled(Action action, RunOptions options) {
    return new Settlement(action, options, true).report();
  }

  private Report report() {
    Report report = new Report(action.problems, action.secrets);
    List<Execution> executions = action.described();
    for (Execution execution : executions) {
      report.addInputs(Objects.requireNonNull(execution.described).survey.inputs());
    }
    if (hasEnded) {
      action.problems.run("measure the inputs", () -> measureInputs(executions, report));
    }
    action.problems.run(
        "describe the outputs", () -> report.addOutputs(outputsOf(action.root, true)));
    return report;
  }

  private void measureInputs(List<Execution> executions, Report report) {
    boolean ranJobs = action.work.firstJob != null;
    Set<DatasetName> scanned = new HashSet<>();
    for (Execution execution : executions) {
      Execution.Described described = Objects.requireNonNull(execution.described);
      if (described.physical != null
          && execution.hasSucceeded
          && (ranJobs || !execution.isLazy())) {
        // A frame's RDD may be run later, or only be asked for its partitions, as by JDBC's sink.
        boolean isOnlyPrepared = execution.isLazy();
        List<Dataset> read =
            reads.measure(described.physical, execution.isRerun, isOnlyPrepared, described.context);
        if (execution.isBehindScan && isOnlyPrepared) {
          read.removeIf(dataset -> scanned.contains(dataset.name())); // the same rows, seen twice
        } else {
          read.forEach(dataset -> scanned.add(dataset.name()));
        }
        report.addInputs(read);
      }
    }
    Execution.Described root = action.root.described;
    if (root != null && executions.size() == 1 && root.plan instanceof SaveIntoDataSourceCommand) {
      // Such a sink may run its query as an RDD, whose plan Spark never announces.
      List<Dataset> read =
          new ArrayList<>(
              RddInputs.of(action.work.jobRdds, root.context).measure(action.work.totals));
      read.removeIf(dataset -> !report.inputs.containsKey(dataset.name()));
      report.addInputs(read);
    }
  }

  /**
   * The outer command describes a dataset and gives its column lineage, since it still has the
   * query as the user wrote it. A nested write that counted its rows gives the figures.
   */
  private List<Dataset> outputsOf(Execution execution, boolean tracesColumns) {
    List<Sink> sinks = execution.sinks();
    boolean tracesHere = tracesColumns && sinks.stream().anyMatch(Settlement::hasColumns);
    List<Dataset> inner = new ArrayList<>();
    for (Execution child : nested.getOrDefault(execution.id, List.of())) {
      inner.addAll(outputsOf(child, tracesColumns && !tracesHere));
    }
    Execution.Described described = execution.described;
    if (described == null || sinks.isEmpty()) {
      return inner;
    }
    List<Dataset> outputs = new ArrayList<>();
    for (int i = 0; i < sinks.size(); i++) {
      Sink sink = sinks.get(i);
      LogicalPlan command = described.survey.commands().get(i);
      List<Dataset> within = i == 0 ? inner : new ArrayList<>(); // several commands nest nothing
      within.replaceAll(sink.aroundNested());
      List<Dataset> own =
          hasEnded ? measure(sink, new Ended(execution, command, within)) : sink.datasets();
      List<Dataset> written = combine(own, within);
      if (hasEnded && tracesHere && options.tracesColumns && hasColumns(sink)) {
        written.replaceAll(output -> traced(output, sink, command, described));
      }
      if (hasEnded && !execution.hasSucceeded) {
        written.replaceAll(Report::unwritten);
      }
      outputs.addAll(written);
    }
    return outputs;
  }

  private static boolean hasColumns(Sink sink) {
    return sink.isRowLevel()
        || (sink.query() != null && (sink.isNamedLater() || !sink.datasets().isEmpty()));
  }

  private List<Dataset> measure(Sink sink, Outcome outcome) {
    List<Dataset> measured =
        action.problems.attempt("measure the output", () -> sink.meter().measure(outcome));
    return measured != null ? measured : Measured.rows(sink.datasets(), OptionalLong.empty());
  }

  private static List<Dataset> combine(List<Dataset> own, List<Dataset> inner) {
    Map<DatasetName, Dataset> nestedByName = new LinkedHashMap<>();
    Measured.mergeInto(nestedByName, inner);
    List<Dataset> combined = new ArrayList<>();
    for (Dataset outer : own) {
      Dataset nestedWrite = nestedByName.remove(outer.name());
      if (nestedWrite == null) {
        combined.add(outer);
      } else {
        Volume volume = nestedWrite.volume() != null ? nestedWrite.volume() : outer.volume();
        combined.add(outer.mergedWith(nestedWrite).withVolume(volume));
      }
    }
    combined.addAll(nestedByName.values());
    return combined;
  }

  private Dataset traced(
      Dataset output, Sink sink, LogicalPlan command, Execution.Described described) {
    ColumnLineage lineage =
        action.problems.attempt(
            "trace the columns",
            () -> {
              ColumnTracer tracer = tracer(described, reads.namedLate(), options);
              LogicalPlan query = sink.query();
              return sink.isRowLevel() || query == null
                  ? tracer.traceRowLevel(command, output.name())
                  : tracer.trace(query, sink.columnNames());
            });
    return output.toBuilder().columnLineage(lineage).build();
  }

  /**
   * @param namedLate stands for the datasets of sources that named none in the plan
   */
  static ColumnTracer tracer(
      Execution.Described described, List<DatasetName> namedLate, RunOptions options) {
    Context context = described.context;
    Leaves leaves =
        new Leaves() {
          @Override
          public List<DatasetName> datasets(LogicalPlan leaf) {
            Source source = context.source(leaf);
            List<DatasetName> names = new ArrayList<>(source.isUnnamed() ? namedLate : List.of());
            source.datasets().forEach(dataset -> names.add(dataset.name()));
            return names;
          }

          @Override
          public @Nullable ColumnLineage lineage(LogicalPlan leaf) {
            return context.source(leaf).lineage();
          }
        };
    ColumnTracer tracer = new ColumnTracer(leaves, options.columns, context.problems());
    described.survey.withClauses().forEach(tracer::declare);
    return tracer;
  }

  private final class Ended implements Outcome {
    private final Execution execution;
    private final LogicalPlan command;
    private final List<Dataset> nestedOutputs;

    Ended(Execution execution, LogicalPlan command, List<Dataset> nestedOutputs) {
      this.execution = execution;
      this.command = command;
      this.nestedOutputs = nestedOutputs;
    }

    @Override
    public boolean hasFailed() {
      return !execution.hasSucceeded;
    }

    @Override
    public LogicalPlan command() {
      return command;
    }

    @Override
    public @Nullable SparkPlan node() {
      Execution.Described described = Objects.requireNonNull(execution.described);
      if (described.physical == null) {
        return null;
      }
      SparkPlan top = Plans.unwrap(described.physical);
      List<LogicalPlan> commands = described.survey.commands();
      if (commands.size() == 1) {
        return top;
      }
      List<SparkPlan> branches = Plans.children(top); // a multi-insert's union
      for (int i = 0; i < commands.size() && branches.size() == commands.size(); i++) {
        @SuppressWarnings("ReferenceEquality") // comparing plans would walk them
        boolean isThis = commands.get(i) == command;
        if (isThis) {
          return Plans.unwrap(branches.get(i));
        }
      }
      return null;
    }

    @Override
    public OptionalLong rowsCommitted() {
      SparkPlan node = node();
      Object progress =
          node instanceof V2TableWriteExec ? Scala.unwrap(COMMIT_PROGRESS.find(node)) : null;
      return progress == null
          ? OptionalLong.empty()
          : OptionalLong.of(COMMITTED_ROWS.get(progress, Long.class));
    }

    @Override
    public OptionalLong rowsWrittenByTasks() {
      return OptionalLong.of(action.work.totals.rowsWritten(this::covers));
    }

    @Override
    public @Nullable List<Volume> fileWrites() {
      List<Volume> writes = new ArrayList<>();
      for (Execution other : action.executions.values()) {
        if (!other.isInternal && covers(other.id)) {
          writes.addAll(other.fileWrites);
        }
      }
      return action.isHeardLive || !writes.isEmpty() ? writes : null;
    }

    @Override
    public List<Dataset> nestedOutputs() {
      return nestedOutputs;
    }

    private boolean covers(long executionId) {
      Execution inner = action.executions.getOrDefault(executionId, action.root);
      while (inner != null && inner.id != execution.id) {
        inner = action.parentOf(inner);
      }
      return inner != null;
    }
  }
}
