package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.input.log.files.LogReading;
import io.emberline.agent.internal.input.log.files.UnreadableLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.streaming.SourceProgress;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryProgressEvent;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.jspecify.annotations.Nullable;

/**
 * Only a streaming query's progress reports name its sources and its sink, and the first of them
 * follows its first batch. So a log with a stream is read once more, ahead of the replay.
 */
final class ProgressReports {
  private final Function<Predicate<String>, LogReading> log;
  private @Nullable Map<UUID, List<String>> byRunId;

  ProgressReports(Function<Predicate<String>, LogReading> log) {
    this.log = log;
  }

  /** Returns the descriptions of the sources and then the sink, or none. */
  List<String> descriptionsOf(UUID runId) {
    if (byRunId == null) {
      byRunId = readAhead();
    }
    return byRunId.getOrDefault(runId, List.of());
  }

  private Map<UUID, List<String>> readAhead() {
    Map<UUID, List<String>> found = new HashMap<>();
    try (LogReading reports = log.apply(kind -> kind.endsWith("$QueryProgressEvent"))) {
      for (SparkListenerEvent event = reports.next(); event != null; event = reports.next()) {
        StreamingQueryProgress report = ((QueryProgressEvent) event).progress();
        found.computeIfAbsent(report.runId(), id -> descriptionsIn(report));
      }
    } catch (UnreadableLog e) {
      throw new IllegalStateException("the log " + e.getMessage(), e);
    }
    return found;
  }

  private static List<String> descriptionsIn(StreamingQueryProgress report) {
    List<String> descriptions = new ArrayList<>();
    for (SourceProgress source : report.sources()) {
      descriptions.add(source.description());
    }
    descriptions.add(report.sink().description());
    return descriptions;
  }
}
