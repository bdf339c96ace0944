package io.emberline.agent.internal.input.log.files;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Spark and Databricks name the files of a log that rolls over. */
final class RollingNames {
  static final int UNNUMBERED = -1;

  private static final Pattern OF_SPARK = Pattern.compile("events_(\\d{1,9})_([^.]+).*");

  /** The file in use is {@code eventlog}, and the earlier ones carry their time. */
  private static final Pattern OF_DATABRICKS =
      Pattern.compile("eventlog(-\\d{4}-\\d\\d-\\d\\d--\\d\\d-\\d\\d[^.]*)?(?:\\..*)?");

  private RollingNames() {}

  /** Puts together the files that belong to one log. Any other file is a log by itself. */
  static List<EventLog> group(List<LogPart> files) {
    Map<List<String>, List<LogPart>> groups = new LinkedHashMap<>();
    for (LogPart file : files) {
      groups.computeIfAbsent(logOf(file), key -> new ArrayList<>()).add(file);
    }
    List<EventLog> logs = new ArrayList<>();
    for (List<LogPart> parts : groups.values()) {
      parts.sort(
          Comparator.comparingInt(RollingNames::number)
              .thenComparing(RollingNames::isCompacted)
              .thenComparing(RollingNames::databricksTime));
      LogPart first = parts.get(0);
      logs.add(new EventLog(parts.size() > 1 ? first.folder() : first.path(), current(parts)));
    }
    return logs;
  }

  private static List<String> logOf(LogPart file) {
    Matcher numbered = OF_SPARK.matcher(file.name());
    if (numbered.matches()) {
      return List.of(file.folder(), numbered.group(2));
    }
    return OF_DATABRICKS.matcher(file.name()).matches()
        ? List.of(file.folder(), "")
        : List.of(file.path());
  }

  /** A compacted file stands for all before it, and a file may lie beside its unpacked copy. */
  private static List<LogPart> current(List<LogPart> sorted) {
    Map<String, LogPart> byPlace = new LinkedHashMap<>();
    for (LogPart part : sorted) {
      if (isCompacted(part)) {
        byPlace.clear();
      }
      byPlace.putIfAbsent(number(part) + databricksTime(part), part);
    }
    return List.copyOf(byPlace.values());
  }

  /** Spark numbers the files of a log from 1. */
  static int number(LogPart part) {
    Matcher numbered = OF_SPARK.matcher(part.name());
    return numbered.matches() ? Integer.parseInt(numbered.group(1)) : UNNUMBERED;
  }

  static boolean isCompacted(LogPart part) {
    return part.name().endsWith(".compact");
  }

  private static String databricksTime(LogPart part) {
    Matcher dated = OF_DATABRICKS.matcher(part.name());
    return dated.matches() && dated.group(1) != null ? dated.group(1) : "now";
  }
}
