package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.connectors.Measured;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.stages.RunFacts;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.stages.StageReport;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is known of a run at one moment. */
final class Report {
  final Map<DatasetName, Dataset> inputs = new LinkedHashMap<>();
  final Map<DatasetName, Dataset> outputs = new LinkedHashMap<>();
  final Problems problems;
  final Set<String> secrets;
  @Nullable StageReport stages;

  Report() {
    this(new Problems(), new HashSet<>(0));
  }

  Report(Problems problems, Set<String> secrets) {
    this.problems = problems;
    this.secrets = secrets;
  }

  void addInputs(Collection<Dataset> datasets) {
    Measured.mergeInto(inputs, datasets);
  }

  void addOutputs(Collection<Dataset> datasets) {
    Measured.mergeInto(outputs, datasets);
  }

  void addStages(Work work, Ending ending, UnaryOperator<String> mask) {
    RunFacts facts = RunFacts.of(inputs.values(), outputs.values(), ending.succeeded(), null, mask);
    stages = problems.attempt("sum up the stages", () -> work.stages.report(facts));
  }

  boolean hasDatasets() {
    return !inputs.isEmpty() || !outputs.isEmpty();
  }

  /** Drops what only holds for a write that was committed. */
  static Dataset unwritten(Dataset output) {
    return output.toBuilder()
        .volume(null)
        .rowChanges(null)
        .reports(List.of())
        .version(null)
        .lifecycle(null)
        .previousName(null)
        .build();
  }

  /** Drops the figures of a run that did not succeed. */
  void claimNothing() {
    inputs.replaceAll((name, input) -> Measured.bare(input));
    outputs.replaceAll((name, output) -> unwritten(output));
  }

  /** Drops the figures that missing task or execution events would make wrong. */
  void distrustTasks() {
    problems.add(
        "Spark's listener queue overflowed and dropped events, so statistics are left out");
    inputs.replaceAll((name, input) -> input.withVolume(Volume.UNMEASURED));
    outputs.replaceAll((name, output) -> output.withVolume(Volume.UNMEASURED));
    stages = null;
  }
}
