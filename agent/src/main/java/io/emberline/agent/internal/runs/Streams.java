package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Scala;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.spark.sql.streaming.StreamingQueryListener;
import org.jspecify.annotations.Nullable;

/** The streaming queries that are running, by Spark's id for this start of each. */
final class Streams {
  private final Application application;
  private final Map<UUID, StreamRun> running = new LinkedHashMap<>();

  Streams(Application application) {
    this.application = application;
  }

  void started(Observation observation, StreamingQueryListener.QueryStartedEvent start) {
    running.put(start.runId(), new StreamRun(application, observation, start));
  }

  @Nullable StreamRun find(UUID runId) {
    return running.get(runId);
  }

  void terminated(StreamingQueryListener.QueryTerminatedEvent end, long time) {
    StreamRun stream = running.remove(end.runId());
    if (stream != null) {
      stream.end(endingOf(Scala.orNull(end.exception())), time);
    }
  }

  /** Spark gives a query's failure as the text of its stack trace. */
  private static Ending endingOf(@Nullable String stackTrace) {
    if (stackTrace == null) {
      return Ending.COMPLETE;
    }
    if (Ending.isCancellation(stackTrace)) {
      return Ending.ABORT;
    }
    String message =
        stackTrace
            .lines()
            .filter(line -> !line.startsWith("\t") && !line.isBlank())
            .distinct()
            .collect(Collectors.joining("\n"));
    return Ending.failed(message, stackTrace);
  }

  void abortAll(long time) {
    running
        .values()
        .forEach(stream -> Guard.run("end an open run", () -> stream.end(Ending.ABORT, time)));
    running.clear();
  }
}
