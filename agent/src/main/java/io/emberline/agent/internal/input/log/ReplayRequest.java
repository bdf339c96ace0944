package io.emberline.agent.internal.input.log;

import com.google.auto.value.AutoValue;
import io.emberline.settings.internal.Moments;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The arguments of a replay. */
@AutoValue
abstract class ReplayRequest {
  static final long ALWAYS = Long.MIN_VALUE;

  static final String USAGE =
      String.join(
          "\n",
          "Usage: spark-submit [--conf KEY=VALUE]... --class io.emberline.agent.Replay \\",
          "         emberline-spark.jar [--since WHEN] PATH...",
          "",
          "Makes OpenLineage events of Spark's event logs, and sends them as the listener would.",
          "",
          "  PATH          An event log, or a folder, wildcard or zip archive that holds some.",
          "  --since WHEN  Only applications that ran at or after a date (2026-03-01), a time",
          "                (2026-03-01T06:00, in UTC unless it has an offset) or an age (12h, 7d).");

  private static final String SINCE = "--since";

  abstract List<String> paths();

  abstract long sinceMillis();

  /** Throws an {@link IllegalArgumentException} that says what is wrong with them. */
  static ReplayRequest parse(List<String> arguments, Instant now) {
    List<String> paths = new ArrayList<>();
    long since = ALWAYS;
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      if (argument.equals(SINCE)) {
        since = moment(rest.hasNext() ? rest.next() : "", now).toEpochMilli();
      } else if (argument.startsWith(SINCE + "=")) {
        since = moment(argument.substring(SINCE.length() + 1), now).toEpochMilli();
      } else if (argument.startsWith("-")) {
        throw new IllegalArgumentException(
            argument + " is no option of the replay. Spark's own options go before the jar.");
      } else {
        paths.add(argument);
      }
    }
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("Name at least one event log, or a folder of them.");
    }
    return new AutoValue_ReplayRequest(List.copyOf(paths), since);
  }

  private static Instant moment(String typed, Instant now) {
    return Moments.since(typed, now)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    SINCE + " is '" + typed + "', expected " + Moments.EXAMPLES + "."));
  }
}
