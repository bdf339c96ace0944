package io.emberline.agent.internal.lineage.logged;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one scan or write touched, as far as the log says, and what it does not say. */
@AutoValue
abstract class LoggedUse {
  static final LoggedUse NOTHING = of(List.of(), null);

  abstract List<Dataset> datasets();

  /** What is missing, as a sentence without a full stop. */
  abstract @Nullable String gap();

  /** Whether there is one dataset, and the figures are all its own. */
  abstract boolean takesFigures();

  static LoggedUse of(List<Dataset> datasets, @Nullable String gap) {
    return new AutoValue_LoggedUse(List.copyOf(datasets), gap, gap == null && datasets.size() == 1);
  }

  /** For a gap that leaves no doubt of whose the figures are. */
  static LoggedUse noting(Dataset dataset, String gap) {
    return new AutoValue_LoggedUse(List.of(dataset), gap, true);
  }

  static LoggedUse of(Dataset dataset) {
    return of(List.of(dataset), null);
  }

  /**
   * @param what completes "The log does not say"
   */
  static LoggedUse unknown(String what) {
    return of(List.of(), "The log does not say " + what + ", so it is left out");
  }

  final LoggedUse map(UnaryOperator<Dataset> change) {
    List<Dataset> changed = new ArrayList<>(datasets());
    changed.replaceAll(change);
    return new AutoValue_LoggedUse(List.copyOf(changed), gap(), takesFigures());
  }

  /** Words figures that no dataset can carry, as in {@code " (1,000 rows, 8 files)"}. */
  static String inWords(@Nullable Volume volume) {
    List<String> figures = new ArrayList<>();
    if (volume != null) {
      volume.rows().ifPresent(count -> figures.add(counted(count, "row")));
      volume.bytes().ifPresent(count -> figures.add(counted(count, "byte")));
      volume.files().ifPresent(count -> figures.add(counted(count, "file")));
    }
    return figures.isEmpty() ? "" : " (" + String.join(", ", figures) + ")";
  }

  private static String counted(long count, String unit) {
    return String.format(Locale.ROOT, "%,d %s%s", count, unit, count == 1 ? "" : "s");
  }
}
