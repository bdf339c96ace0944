package io.emberline.cli.internal.report;

import io.emberline.cli.internal.check.Series;
import io.emberline.cli.internal.flows.SchemaVersion;
import io.emberline.cli.internal.flows.Side;
import io.emberline.facets.SchemaField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A dataset's schemas over time, joined from what {@code check} saw in each application. */
final class SchemaHistory {
  private SchemaHistory() {}

  /** Oldest first. Writes say what the dataset holds, so reads count only if there are none. */
  static List<SchemaVersion> of(List<Series> history) {
    List<SchemaVersion> written = of(history, Side.WRITTEN);
    return written.isEmpty() ? of(history, Side.READ) : written;
  }

  private static List<SchemaVersion> of(List<Series> history, Side side) {
    List<SchemaVersion> seen =
        history.stream()
            .filter(series -> series.side() == side)
            .flatMap(series -> series.points().stream())
            .flatMap(point -> point.newSchemas().stream())
            .sorted(Comparator.comparing(version -> version.run().lastSeen()))
            .collect(Collectors.toList());
    List<SchemaVersion> versions = new ArrayList<>();
    Set<List<SchemaField>> listed = new HashSet<>();
    List<String> lastChanges = List.of();
    for (SchemaVersion version : seen) {
      // Each application that uses the dataset notices the same change.
      boolean isNewChange = !version.changes().isEmpty() && !version.changes().equals(lastChanges);
      if (listed.add(version.columns()) || isNewChange) {
        versions.add(version);
        lastChanges = version.changes();
      }
    }
    return versions;
  }
}
