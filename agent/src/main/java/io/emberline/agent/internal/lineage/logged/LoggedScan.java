package io.emberline.agent.internal.lineage.logged;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A leaf of a logged plan that reads something, with the ids of the metrics that count it. */
@AutoValue
abstract class LoggedScan {
  abstract LoggedUse use();

  abstract @Nullable Long rowsMetric();

  abstract @Nullable Long bytesMetric();

  abstract @Nullable Long filesMetric();

  /**
   * Whether a cartesian product reads it many times, so that its metric is no count of its rows.
   */
  abstract boolean isRepeated();

  abstract boolean isOfRdd();

  /** The RDD that it reads, whose own sources only the jobs show. */
  abstract @Nullable Integer rddId();

  /** The Delta table whose log it reads. */
  abstract @Nullable URI deltaLogOf();

  /** Whether it reads the rows that its statement is about to replace or delete. */
  abstract boolean findsRowsToChange();

  abstract @Nullable String icebergName();

  static Builder of(LoggedUse use) {
    return new AutoValue_LoggedScan.Builder()
        .use(use)
        .isRepeated(false)
        .isOfRdd(false)
        .findsRowsToChange(false);
  }

  abstract Builder toBuilder();

  /** Returns null for a scan that did not run: a cache stood in for it, or a later plan's copy. */
  final @Nullable Volume volume(LoggedFigures figures) {
    OptionalLong files = figures.ofDriver(filesMetric());
    if (files.isEmpty() && !figures.wasReported(rowsMetric())) {
      return null;
    }
    OptionalLong rows = isRepeated() ? OptionalLong.empty() : figures.rowsOf(rowsMetric());
    return Volume.of(rows, figures.ofDriver(bytesMetric()), files);
  }

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder use(LoggedUse use);

    abstract Builder rowsMetric(@Nullable Long id);

    abstract Builder bytesMetric(@Nullable Long id);

    abstract Builder filesMetric(@Nullable Long id);

    abstract Builder isRepeated(boolean isRepeated);

    abstract Builder isOfRdd(boolean isOfRdd);

    abstract Builder rddId(@Nullable Integer id);

    abstract Builder deltaLogOf(@Nullable URI table);

    abstract Builder findsRowsToChange(boolean finds);

    abstract Builder icebergName(@Nullable String name);

    abstract LoggedScan build();
  }
}
