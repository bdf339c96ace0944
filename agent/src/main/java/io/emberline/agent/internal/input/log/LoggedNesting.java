package io.emberline.agent.internal.input.log;

import io.emberline.agent.internal.input.capture.ExecutionPlace;
import io.emberline.agent.internal.input.capture.Snapshot;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** Works out which execution each one ran inside. A log names the root only from Spark 3.4 on. */
final class LoggedNesting {
  private static final Pattern BATCH =
      Pattern.compile("runId = (\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\s+batch = ");

  private static final Pattern NESTS_ITS_QUERY =
      Pattern.compile(
          "(?:SaveInto|InsertIntoDataSource|MergeInto|Update|Delete|OptimizeTable)\\w*Command\\w*|\\w+(?:AsSelect|ExecV1)");

  private final Map<Long, Unfinished> open = new LinkedHashMap<>();
  private final Predicate<String> isOwnFrame;

  LoggedNesting(Predicate<String> isOwnFrame) {
    this.isOwnFrame = isOwnFrame;
  }

  private static final class Unfinished {
    final ExecutionPlace place;
    final String stack;

    /** Whether its own plan has no query, which it then runs as an execution inside it. */
    final boolean isBareCommand;

    Unfinished(ExecutionPlace place, String stack, boolean isBareCommand) {
      this.place = place;
      this.stack = stack;
      this.isBareCommand = isBareCommand;
    }
  }

  ExecutionPlace started(SparkListenerSQLExecutionStart start, Map<String, String> session) {
    long id = start.executionId();
    String stack = Objects.requireNonNullElse(start.details(), "");
    Matcher batch = BATCH.matcher(Objects.requireNonNullElse(start.description(), ""));
    UUID stream = batch.find() ? UUID.fromString(batch.group(1)) : null;
    Number named = (Number) Scala.orNull(start.rootExecutionId());
    LoggedNode plan = new LoggedNode(start.sparkPlanInfo());
    boolean isBareCommand =
        plan.children().isEmpty() && NESTS_ITS_QUERY.matcher(plan.kind()).matches();
    // From Python all stacks look alike, so a second such command is rather another thread's.
    boolean standsAlone = isBareCommand && stream == null && !plan.kind().endsWith("ExecV1");
    long root =
        named != null ? named.longValue() : standsAlone ? id : inferredRoot(id, stack, stream);
    long parent = Snapshot.NO_EXECUTION;
    for (Unfinished other : open.values()) {
      parent = other.place.rootId() == root ? other.place.id() : parent;
    }
    ExecutionPlace place = ExecutionPlace.of(id, root, parent, false, null, stream, session);
    open.put(id, new Unfinished(place, stack, isBareCommand));
    return place;
  }

  /** An execution whose planning failed has an end and no start. */
  ExecutionPlace ended(long id) {
    Unfinished known = open.remove(id);
    return known != null
        ? known.place
        : ExecutionPlace.of(id, id, Snapshot.NO_EXECUTION, false, null, null, Map.of());
  }

  long rootOf(long id) {
    Unfinished known = open.get(id);
    return known == null ? id : known.place.rootId();
  }

  /**
   * An execution belongs to the open batch of its streaming query, or to the one open command that
   * was called from the same place or has called a store's code. With several such, it stands
   * alone.
   */
  private long inferredRoot(long id, String stack, @Nullable UUID stream) {
    List<Long> roots = new ArrayList<>();
    for (Unfinished other : open.values()) {
      boolean isAround =
          stream != null
              ? stream.equals(other.place.streamRunId())
              : other.isBareCommand
                  && (stack.equals(other.stack) || stack.lines().anyMatch(isOwnFrame));
      if (isAround && other.place.id() == other.place.rootId()) {
        roots.add(other.place.id());
      }
    }
    return roots.size() == 1 ? roots.get(0) : id;
  }
}
