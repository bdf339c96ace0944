package io.emberline.cli.internal.lineage;

import com.google.auto.value.AutoValue;
import java.util.Set;

/** An edge between two datasets or two columns, as the command shows it. */
@AutoValue
abstract class Link {
  static Link of(Spot from, Spot to, String how, boolean direct, Set<String> applications) {
    return new AutoValue_Link(from, to, how, direct, applications);
  }

  abstract Spot from();

  abstract Spot to();

  /** For columns, such as "aggregation". */
  abstract String how();

  /** Whether values flow along it, and not just decide which rows do. */
  abstract boolean direct();

  abstract Set<String> applications();

  /** A few words to stand beside it. */
  final String note() {
    return from().column().isEmpty() ? String.join(", ", applications()) : how();
  }
}
