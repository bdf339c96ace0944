package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.privacy.CipherKeys;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.PlanDescription;
import io.emberline.agent.internal.spark.Executions;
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

  /** Spark reads the first line of a CSV file in this way, to learn its columns. */
  private static final String READS_HEADER = "(length(trim(value#";

  final long id;
  final long parentId;
  final String calledMethod;

  /** The name of the plan's top node, as the listener takes it for the job's name. */
  final String command;

  final boolean isPlanned;

  /** Adaptive execution replaces scans, and may drop one that has run, so every one is kept. */
  final Map<Object, LoggedScan> scans = new LinkedHashMap<>();

  final List<LoggedWrite> writes = new ArrayList<>(1);
  final Set<Long> metricIds = new HashSet<>();

  /** The kind of its command, if that is one which nothing here understands. */
  @Nullable String strangeCommand;

  private final LoggedCatalog catalog;
  private final FileUses files;
  private final Map<String, Arguments> firstArguments = new HashMap<>(2);
  private boolean infersSchema;
  private boolean scansOnlyObjects = true;

  LoggedExecution(
      SparkListenerSQLExecutionStart start, long parentId, LoggedCatalog catalog, FileUses files) {
    id = start.executionId();
    this.parentId = parentId;
    this.catalog = catalog;
    this.files = files;
    calledMethod = Executions.calledMethod(start.details());
    infersSchema = Executions.isSchemaInference(calledMethod);
    LoggedNode top = new LoggedNode(start.sparkPlanInfo());
    isPlanned = !top.name().isEmpty();
    boolean isWrapped = top.kind().equals("WholeStageCodegen") && !top.children().isEmpty();
    LoggedNode named = isWrapped ? top.children().get(0) : top;
    command = JobNames.ofNode(named.name());
  }

  void planned(SparkPlanInfo plan, @Nullable String text) {
    catalog.secrets.learnKeys(CipherKeys.inText(text == null ? "" : text));
    if (isPlanned && !infersSchema) {
      PlanDescription description = new PlanDescription(text);
      writes.clear();
      visit(new LoggedNode(plan), description, new ScanNodes(catalog, files, description), false);
    }
  }

  /** Whether it is Spark's own work, or Delta's on its log. */
  boolean isInternal() {
    return infersSchema
        || (writes.isEmpty()
            && !scans.isEmpty()
            && scans.values().stream().allMatch(scan -> scan.deltaLogOf() != null));
  }

  /** Whether it reads just an RDD of objects, as Delta does to prepare a stream's first batch. */
  boolean scansOnlyObjects() {
    return scansOnlyObjects && !scans.isEmpty();
  }

  private void visit(
      LoggedNode node, PlanDescription description, ScanNodes reader, boolean isRepeated) {
    List<LoggedNode> children = node.children();
    metricIds.addAll(node.metricIds());
    if (COMMAND.matcher(node.name()).lookingAt()) {
      // The description of a later plan may lack the arguments that the first had.
      Arguments arguments = description.argumentsOf(node);
      Arguments first = firstArguments.computeIfAbsent(node.name(), name -> arguments);
      readCommand(node, arguments.text().isEmpty() ? first : arguments);
    } else if (node.name().contains("Scan") && !node.name().contains("InMemoryTable")) {
      readScan(node, reader, isRepeated); // any children are its subqueries
    } else if (children.isEmpty() && !node.name().equals(command)) {
      readScan(node, reader, isRepeated);
    }
    boolean repeatsChildren =
        node.kind().equals("CartesianProduct") || (isRepeated && !node.name().contains("Exchange"));
    children.forEach(child -> visit(child, description, reader, repeatsChildren));
  }

  private void readScan(LoggedNode node, ScanNodes reader, boolean isRepeated) {
    Object key =
        Objects.requireNonNullElse(node.metric(ScanNodes.ROWS, "output rows"), node.text());
    scansOnlyObjects &= node.name().equals("Scan");
    infersSchema |= command.equals("CollectLimit") && node.text().contains(READS_HEADER);
    LoggedScan scan = scans.containsKey(key) ? scans.get(key) : reader.read(node);
    if (scan != null) {
      scans.put(key, isRepeated ? scan.toBuilder().isRepeated(true).build() : scan);
    }
  }

  private void readCommand(LoggedNode node, Arguments arguments) {
    for (String part : arguments.parts()) {
      if (part.startsWith("[") || part.startsWith("Map(")) { // Spark redacts only some options
        catalog.secrets.learn(Arguments.options(part));
      }
    }
    String kind = node.kind().replaceAll("^(?:Gpu|Photon)|Edge$", "");
    for (CommandReader family :
        List.of(
            new FileCommands(catalog), new SourceCommands(catalog), new CatalogCommands(catalog))) {
      LoggedWrite.Builder write = family.read(node, kind, arguments);
      if (write != null) {
        writes.add(write.build());
        return;
      }
    }
    strangeCommand = kind;
  }
}
