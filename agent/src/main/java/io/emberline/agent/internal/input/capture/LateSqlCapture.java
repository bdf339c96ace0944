package io.emberline.agent.internal.input.capture;

import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.facets.internal.Loss;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryStartedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Makes Spark SQL's snapshots away from the threads that post its events. What those would show
 * follows from the order of events, or is named as lost.
 */
final class LateSqlCapture {
  private static final int REMEMBERED_ROOTS = 1_000;
  private static final Accessor SHARED_STATE = Accessor.method("SparkSession.sharedState");
  private static final Accessor STREAMS = Accessor.method("SharedState.activeStreamingQueries");
  private static final Accessor RUN_ID = Accessor.method("StreamExecution.runId");

  /** The query's own copy keeps the settings of its start. */
  private static final Accessor SESSION = Accessor.field("StreamExecution.sparkSessionForStream");

  private final SqlCapture sql;
  private final Consumer<Snapshot> feed;
  private final NavigableMap<Long, Open> open = new TreeMap<>();
  private final Map<Long, Boolean> endedRoots = new BoundedMap<>(REMEMBERED_ROOTS);

  private static final class Open {
    final SparkListenerSQLExecutionStart start;
    final long namedRoot;

    /** Only such a command runs other executions, or changes the catalog on its own. */
    final boolean isCommand;

    long rootId;
    long parentId = Snapshot.NO_EXECUTION;

    Open(SparkListenerSQLExecutionStart start) {
      this.start = start;
      namedRoot = Executions.namedRoot(start);
      rootId = namedRoot;
      LoggedNode plan = new LoggedNode(start.sparkPlanInfo());
      isCommand = plan.children().isEmpty() && plan.operation() != Operation.SCAN;
    }
  }

  LateSqlCapture(SqlCapture sql, Consumer<Snapshot> feed) {
    this.sql = sql;
    this.feed = feed;
  }

  void capture(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart) {
      started(new Open((SparkListenerSQLExecutionStart) event));
    } else if (event instanceof SparkListenerSQLExecutionEnd) {
      ended((SparkListenerSQLExecutionEnd) event);
    } else if (event instanceof ExternalCatalogEvent) {
      catalogChanged(event);
    } else if (event instanceof QueryStartedEvent) {
      streamStarted((QueryStartedEvent) event);
    } else {
      passOn(sql.capture(event));
    }
  }

  /** Forgets an action, with any execution in it whose end Spark has dropped. */
  void forget(long rootId) {
    open.values().removeIf(execution -> execution.rootId == rootId);
    endedRoots.put(rootId, true);
  }

  /** Returns null if the query has ended, or there is no default session to ask. */
  static @Nullable Object runningQuery(QueryStartedEvent start) {
    Object all = STREAMS.find(SHARED_STATE.find(Scala.orNull(SparkSession.getDefaultSession())));
    Object query = all == null ? null : ((Map<?, ?>) all).get(start.id());
    return start.runId().equals(RUN_ID.find(query)) ? query : null;
  }

  private void started(Open execution) {
    long id = execution.start.executionId();
    Open parent = null;
    for (Open other : open.values()) {
      parent = other.isCommand && other.namedRoot == execution.namedRoot ? other : parent;
    }
    // A thread made during an execution keeps its id, and so may all threads of a pool.
    if (endedRoots.containsKey(execution.namedRoot)) {
      execution.rootId = id;
    } else if (parent != null) {
      execution.parentId = parent.start.executionId();
    }
    open.put(id, execution);
    feed.accept(
        ExecutionStarted.of(execution.start, place(execution, SQLExecution.getQueryExecution(id))));
    if (parent != null && parent.rootId != execution.rootId) {
      lose(parent, Loss.LATE_NESTING);
      lose(execution, Loss.LATE_NESTING);
    }
  }

  private void ended(SparkListenerSQLExecutionEnd end) {
    long id = end.executionId();
    Open execution = open.remove(id);
    ExecutionPlace place =
        execution != null
            ? place(execution, end.qe())
            : place(id, id, Snapshot.NO_EXECUTION, end.qe(), sql.valuesOf(end.qe()));
    if (place.rootId() == id) {
      forget(id);
    }
    feed.accept(ExecutionEnded.of(end, place, Sightings.NONE));
  }

  /** The session may have changed since, but the start of an execution says how it stood. */
  private ExecutionPlace place(Open execution, @Nullable QueryExecution query) {
    Map<String, String> session = new HashMap<>(sql.valuesOf(query));
    Map<String, String> changed = Scala.options(execution.start.modifiedConfigs());
    for (String key : sql.sessionKeys) {
      String value = changed.getOrDefault(key, sql.valueInContext(key));
      session.compute(key, (same, now) -> Arguments.REDACTED.equals(value) ? now : value);
    }
    long id = execution.start.executionId();
    return place(id, execution.rootId, execution.parentId, query, session);
  }

  private static ExecutionPlace place(
      long id,
      long root,
      long parent,
      @Nullable QueryExecution query,
      Map<String, String> session) {
    return ExecutionPlace.of(
        id, root, parent, false, query, Executions.streamRunId(query), session);
  }

  /** The event names no execution, so it is certain only while one action runs a command. */
  private void catalogChanged(SparkListenerEvent event) {
    Map<Long, Open> innermost = new HashMap<>();
    for (Open execution : open.values()) {
      if (execution.isCommand) {
        innermost.put(execution.rootId, execution);
      }
    }
    for (Open command : innermost.values()) {
      if (innermost.size() == 1) {
        feed.accept(ExecutionUpdate.of(command.start.executionId(), event, null));
      } else {
        lose(command, Loss.LATE_CATALOG_EVENT);
      }
    }
  }

  private void streamStarted(QueryStartedEvent start) {
    StreamStarted started = sql.streamStarted(start, runningQuery(start), SESSION);
    feed.accept(started);
    if (started.query() == null) {
      feed.accept(DetailLost.of(RunKey.stream(start.runId()), Loss.LATE_STREAM));
    }
  }

  private void passOn(@Nullable Snapshot snapshot) {
    if (snapshot != null) {
      feed.accept(snapshot);
    }
    if (snapshot instanceof ExecutionUpdate) {
      ExecutionUpdate update = (ExecutionUpdate) snapshot;
      Open writer = open.get(update.executionId());
      if (writer != null && Volume.UNMEASURED.equals(update.filesWritten())) {
        lose(writer, Loss.LATE_FILE_FIGURES);
      }
    }
  }

  private void lose(Open execution, Loss loss) {
    feed.accept(DetailLost.of(RunKey.execution(execution.rootId), loss));
  }
}
