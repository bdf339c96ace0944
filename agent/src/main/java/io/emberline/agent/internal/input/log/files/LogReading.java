package io.emberline.agent.internal.input.log.files;

import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerLogStart;
import org.apache.spark.util.JsonProtocol;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a log. Spark's own reader parses each event, but where Spark's replay would stop at
 * a bad line or a missing file, this goes on and notes the gap. No note quotes the log, which may
 * hold credentials.
 */
public final class LogReading implements AutoCloseable {
  private static final Pattern KIND = Pattern.compile("\\{\\s*\"Event\"\\s*:\\s*\"([^\"]+)\"");

  /** It opens each file on Databricks, in place of Spark's own first event. */
  private static final String DATABRICKS_HEADER = "DBCEventLoggingListenerMetadata";

  private static final Pattern VERSION = Pattern.compile("\"Spark Version\"\\s*:\\s*\"([^\"]*)\"");
  private static final Pattern ROLLOVER = Pattern.compile("\"Rollover Number\"\\s*:\\s*(\\d{1,9})");
  private static final int MAX_NOTES = 10;
  private static final int MAX_KINDS = 1_000;

  private final Configuration hadoop;
  private final Predicate<String> isWanted;
  private final Iterator<LogPart> parts;
  private final Map<String, Boolean> wantedKinds = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private @Nullable LogLines lines;
  private String partName = "";
  private long lineNumber;
  private int nextPart = 1;
  private int nextRollover;
  private boolean hasSeenEvent;
  private boolean hasGap;

  /**
   * @param isWanted takes the name of a kind of event, as in {@code SparkListenerJobStart}
   */
  public LogReading(EventLog log, Configuration hadoop, Predicate<String> isWanted) {
    this.hadoop = hadoop;
    this.isWanted = isWanted;
    parts = log.parts().iterator();
  }

  /** Returns the next event of a wanted kind, or null at the log's end. */
  public @Nullable SparkListenerEvent next() throws UnreadableLog {
    while (lines != null || parts.hasNext()) {
      try {
        LogLines open = lines != null ? lines : open(parts.next());
        if (open.advance()) {
          lineNumber++;
          SparkListenerEvent event = eventIn(open);
          if (event != null) {
            return event;
          }
        } else {
          close();
        }
      } catch (IOException | RuntimeException e) { // codecs throw both at damaged data
        close();
        brokeOff(e);
      }
    }
    if (!hasSeenEvent) {
      throw UnreadableLog.skipped("is empty");
    }
    return null;
  }

  private LogLines open(LogPart part) throws IOException {
    partName = part.name();
    lineNumber = 0;
    int number = RollingNames.number(part);
    if (RollingNames.isCompacted(part)) {
      note("A history server has compacted the log, which dropped its finished jobs");
    } else if (number > nextPart) {
      gap("The log lacks a file before " + partName);
    }
    nextPart = number + 1;
    LogLines opened = new LogLines(part.open(hadoop));
    lines = opened;
    return opened;
  }

  private void brokeOff(Exception cause) throws UnreadableLog {
    if (!hasSeenEvent && !parts.hasNext()) {
      throw cause instanceof EOFException
          ? UnreadableLog.skipped("ends before its first event")
          : UnreadableLog.failed(cause);
    }
    String reason = cause instanceof EOFException ? "" : " (" + cause.getMessage() + ")";
    gap(partName + " breaks off after line " + lineNumber + reason);
  }

  private @Nullable SparkListenerEvent eventIn(LogLines line) throws UnreadableLog {
    String head = line.head();
    Matcher kind = KIND.matcher(head);
    if (!kind.find()) {
      if (head.isBlank()) {
        return null;
      }
      if (!hasSeenEvent && !parts.hasNext()) {
        throw UnreadableLog.skipped("is not a Spark event log");
      }
      if (lineNumber == 1) {
        gap(partName + " is not a part of an event log, and was skipped");
        close();
      } else {
        damaged(line);
      }
      return null;
    }
    hasSeenEvent = true;
    if (kind.group(1).equals(DATABRICKS_HEADER)) {
      return databricksHeader(line.json());
    }
    return wants(kind.group(1)) ? parsed(line, kind.group(1)) : null;
  }

  private boolean wants(String kind) {
    return wantedKinds.size() < MAX_KINDS
        ? wantedKinds.computeIfAbsent(kind, isWanted::test)
        : wantedKinds.getOrDefault(kind, false);
  }

  private @Nullable SparkListenerEvent parsed(LogLines line, String kind) {
    if (line.isTooLong()) {
      gap(place() + " is longer than " + (LogLines.MAX_LINE_BYTES >> 20) + " MB, and was skipped");
      return null;
    }
    try {
      return JsonProtocol.sparkEventFromJson(line.json());
    } catch (Exception | StackOverflowError e) {
      if (e instanceof ClassNotFoundException) { // a vendor's own event, or a later Spark's
        wantedKinds.put(kind, false);
      } else {
        damaged(line);
      }
      return null;
    }
  }

  private @Nullable SparkListenerEvent databricksHeader(String json) {
    Matcher rollover = ROLLOVER.matcher(json);
    if (rollover.find()) {
      int number = Integer.parseInt(rollover.group(1));
      if (number > nextRollover) {
        gap("The log lacks a file before " + partName);
      }
      nextRollover = number + 1;
    }
    Matcher version = VERSION.matcher(json);
    return version.find() && wants("SparkListenerLogStart")
        ? new SparkListenerLogStart(version.group(1))
        : null;
  }

  private void damaged(LogLines line) {
    gap(place() + (line.isTerminated() ? " is damaged, and was skipped" : " is cut off"));
  }

  private String place() {
    return "Line " + lineNumber + " of " + partName;
  }

  private void gap(String note) {
    hasGap = true;
    note(note);
  }

  private void note(String note) {
    notes.add(notes.size() < MAX_NOTES ? note : "The log has more such faults");
  }

  /** Whether events were lost since this was last asked. */
  public boolean takeGap() {
    boolean had = hasGap;
    hasGap = false;
    return had;
  }

  /** What was wrong with the log so far, as sentences without a full stop. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() {
    LogLines open = lines;
    lines = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      note(partName + " could not be closed (" + e.getMessage() + ")");
    }
  }
}
