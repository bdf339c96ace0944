package io.emberline.cli.internal.lineage;

import com.google.auto.value.AutoValue;
import io.emberline.facets.internal.read.ColumnInput;
import io.emberline.facets.internal.read.Name;
import java.util.Locale;
import java.util.stream.Collectors;

/** That a column of one dataset went into a column of another. */
@AutoValue
public abstract class ColumnEdge {
  static ColumnEdge of(Name from, Name to, ColumnInput link) {
    String how =
        link.kinds().stream()
            .filter(kind -> !kind.isEmpty())
            .distinct()
            .map(kind -> kind.toLowerCase(Locale.ROOT).replace('_', ' '))
            .collect(Collectors.joining(", "));
    return new AutoValue_ColumnEdge(
        from, link.column(), to, link.outputColumn(), how, link.direct());
  }

  public abstract Name from();

  public abstract String fromColumn();

  public abstract Name to();

  /** Empty where the column bears on all rows, as one in a filter or a join does. */
  public abstract String toColumn();

  /** Such as "identity", "aggregation" or "join, filter"; empty if the sender does not say. */
  public abstract String how();

  /** Whether values flow along it. */
  public abstract boolean direct();
}
