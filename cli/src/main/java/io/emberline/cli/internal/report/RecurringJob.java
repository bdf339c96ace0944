package io.emberline.cli.internal.report;

import static java.util.stream.Collectors.toSet;

import com.google.auto.value.AutoValue;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.RunRecord;
import java.util.List;
import java.util.Set;

/**
 * What the runs have in common that do the same thing night after night. A job's name will not do:
 * it may hold a date, and Spark gives one name to actions that have nothing in common.
 */
@AutoValue
abstract class RecurringJob {
  static RecurringJob of(RunRecord run) {
    List<DatasetUse> uses = run.outputs().isEmpty() ? run.inputs() : run.outputs();
    return new AutoValue_RecurringJob(
        run.job().namespace(),
        run.applicationName(),
        run.application(),
        run.application() ? run.applicationName() : run.title(),
        run.application() ? Set.of() : uses.stream().map(DatasetUse::stableName).collect(toSet()));
  }

  abstract String namespace();

  abstract String application();

  abstract boolean isApplication();

  abstract String title();

  /** Those that it writes, or else those that it reads. */
  abstract Set<DatasetName> datasets();
}
