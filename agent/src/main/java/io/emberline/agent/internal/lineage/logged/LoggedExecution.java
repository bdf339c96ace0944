package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.privacy.CipherKeys;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.PlanDescription;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** The scans and writes in all the plans that were logged for one SQL execution. */
final class LoggedExecution {
  private static final Pattern COMMAND =
      Pattern.compile(
          "Execute |(?:Gpu|Photon)?(?:Atomic|Append|Overwrite|Replace|WriteDelta|WriteToData"
              + "|DeleteFrom|(?:Create|Drop|Alter|Rename)Table)");

  final long id;
  final long parentId;
  final String calledMethod;

  /** The name of the plan's top node, as the listener takes it for the job's name. */
  final String command;

  final boolean isPlanned;

  /** Adaptive execution replaces scans, and may drop one that has run, so every one is kept. */
  final Map<Object, LoggedScan> scans = new LinkedHashMap<>();

  final List<Map.Entry<LoggedNode, LoggedUse>> writes = new ArrayList<>(1);
  final Set<Long> metricIds = new HashSet<>();

  /** The kind of its command, if that is one which nothing here understands. */
  @Nullable String strangeCommand;

  private final LoggedContext context;
  private final Map<String, Arguments> firstArguments = new HashMap<>(2);
  private final boolean infersSchema;
  private boolean scansOnlyObjects = true;

  LoggedExecution(SparkListenerSQLExecutionStart start, long parentId, LoggedContext context) {
    id = start.executionId();
    this.parentId = parentId;
    this.context = context;
    calledMethod = Executions.calledMethod(start.details());
    infersSchema = Executions.isSchemaInference(calledMethod);
    LoggedNode top = new LoggedNode(start.sparkPlanInfo());
    isPlanned = !top.name().isEmpty();
    boolean isWrapped = top.kind().equals("WholeStageCodegen") && !top.children().isEmpty();
    LoggedNode named = isWrapped ? top.children().get(0) : top;
    command = JobNames.ofNode(named.name());
  }

  void planned(SparkPlanInfo plan, @Nullable String text) {
    context.application.secrets().learnKeys(CipherKeys.inText(text == null ? "" : text));
    if (isPlanned && !infersSchema) {
      writes.clear();
      visit(new LoggedNode(plan), new PlanDescription(text), false);
    }
  }

  /** Whether it is Spark's own work, or a store's on its books. */
  boolean isInternal() {
    return infersSchema
        || (writes.isEmpty()
            && !scans.isEmpty()
            && scans.values().stream().allMatch(scan -> scan.use.isBookkeeping()));
  }

  /** Whether it reads just an RDD of objects, as a store may to prepare a stream's first batch. */
  boolean scansOnlyObjects() {
    return scansOnlyObjects && !scans.isEmpty();
  }

  private void visit(LoggedNode node, PlanDescription description, boolean isRepeated) {
    List<LoggedNode> children = node.children();
    metricIds.addAll(node.metricIds());
    if (COMMAND.matcher(node.name()).lookingAt()) {
      // The description of a later plan may lack the arguments that the first had.
      Arguments arguments = description.argumentsOf(node);
      Arguments first = firstArguments.computeIfAbsent(node.name(), name -> arguments);
      readCommand(node, arguments.text().isEmpty() ? first : arguments);
    } else if (node.name().contains("Scan") && !node.name().contains("InMemoryTable")) {
      readScan(node, description, isRepeated); // any children are its subqueries
    } else if (children.isEmpty() && !node.name().equals(command)) {
      readScan(node, description, isRepeated);
    }
    boolean repeatsChildren =
        node.kind().equals("CartesianProduct") || (isRepeated && !node.name().contains("Exchange"));
    children.forEach(child -> visit(child, description, repeatsChildren));
  }

  private void readScan(LoggedNode node, PlanDescription description, boolean isRepeated) {
    Object key = Objects.requireNonNullElse(LoggedScan.rowsMetric(node), node.text());
    scansOnlyObjects &= node.name().equals("Scan");
    LoggedScan scan =
        scans.computeIfAbsent(key, unseen -> LoggedScan.of(node, command, description, context));
    if (scan != null) {
      scan.isRepeated |= isRepeated;
    }
  }

  private void readCommand(LoggedNode node, Arguments arguments) {
    for (String part : arguments.parts()) {
      if (part.startsWith("[") || part.startsWith("Map(")) { // Spark redacts only some options
        context.registerSecrets(Arguments.options(part));
      }
    }
    String kind = node.kind().replaceAll("^(?:Gpu|Photon)|Edge$", "");
    LoggedUse write =
        context.ask(new LoggedPlace(context, LoggedEndpoint.Kind.COMMAND, kind, arguments.text()));
    if (write == null) {
      strangeCommand = kind;
    } else {
      writes.add(Map.entry(node, write));
    }
  }
}
