package io.emberline.cli.internal.flows;

import com.google.auto.value.AutoValue;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/**
 * A round and its place in the schedule. A late start keeps its place, a rerun has that of the
 * round that it repeats, and a backfill has those of the days whose data it loads.
 */
@AutoValue
public abstract class Turn {
  static Turn of(Round round, List<Long> times, boolean backfill) {
    return new AutoValue_Turn(round, times, backfill);
  }

  public abstract Round round();

  /** In seconds since 1970, ascending. Only a backfill has more than one. */
  public abstract List<Long> times();

  /** Whether it loads days before the latest, or several where one is usual. */
  public abstract boolean isBackfill();

  public final long time() {
    return times().get(times().size() - 1);
  }

  public final LocalDate day() {
    return LocalDate.ofInstant(Instant.ofEpochSecond(time()), ZoneOffset.UTC);
  }

  /** Whether a flow's figures belong to this turn. In a backfill, only dated ones do. */
  public final boolean covers(Flow flow) {
    return round().extent() != Round.Extent.PART_OF_HOUR
        && (!isBackfill() || DataDays.of(flow).size() == times().size());
  }
}
