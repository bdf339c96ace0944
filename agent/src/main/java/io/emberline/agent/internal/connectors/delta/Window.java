package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.Moment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The time in which a statement ran, and what its session says of Delta's commits meanwhile. Delta
 * tells no listener of a commit, but notes the session's last version in a setting.
 */
final class Window {
  private static final String LAST_VERSION = "spark.databricks.delta.lastCommitVersionInSession";
  private static final Map<Long, Window> OPEN = new ConcurrentHashMap<>();

  final long startTime = System.currentTimeMillis();
  private final Thread thread = Thread.currentThread();
  private final int session;
  private final @Nullable String versionBefore;
  final boolean isMultiInsert;
  volatile long endTime = Long.MAX_VALUE;

  /** Whether nothing else wrote in its session meanwhile, so that the last commit was its own. */
  volatile boolean wasAlone;

  /** Of the session's last commit, to whichever table, if it made any in this time. */
  volatile @Nullable Long lastVersion;

  private Window(Moment moment) {
    session = System.identityHashCode(moment.session());
    versionBefore = lastVersionOf(moment.session());
    isMultiInsert = moment.commands().size() > 1;
    wasAlone = !isMultiInsert;
  }

  static Window open(Moment moment) {
    Window window = new Window(moment);
    OPEN.put(moment.executionId(), window);
    for (Window other : OPEN.values()) {
      if (other.session == window.session && !other.thread.equals(window.thread)) {
        other.wasAlone = false;
        window.wasAlone = false;
      }
    }
    return window;
  }

  @SuppressWarnings({
    "ReferenceEquality",
    "StringEquality"
  }) // two tables may reach the same version
  static void close(Moment moment) {
    Window window = OPEN.remove(moment.executionId());
    if (window != null) {
      String version = lastVersionOf(moment.session());
      window.lastVersion =
          version == null || version == window.versionBefore ? null : parse(version);
      window.endTime = System.currentTimeMillis();
    }
  }

  private static @Nullable Long parse(String version) {
    return !version.isEmpty() && version.chars().allMatch(Character::isDigit)
        ? Long.valueOf(version)
        : null;
  }

  private static @Nullable String lastVersionOf(SparkSession session) {
    return session.sessionState().conf().settings().get(LAST_VERSION);
  }

  boolean holds(long time) {
    return startTime <= time && time <= endTime;
  }
}
