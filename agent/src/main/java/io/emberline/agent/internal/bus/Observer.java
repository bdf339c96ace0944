package io.emberline.agent.internal.bus;

import io.emberline.agent.internal.connectors.Catalogue;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.LoneCommit;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Executions;
import io.emberline.agent.internal.spark.Plans;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.facets.Volume;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.streaming.StreamingQueryListener;
import org.jspecify.annotations.Nullable;

/**
 * Picks the events that matter, and notes beside each what Spark will have forgotten or changed by
 * the time a listener hears of it. It takes references and walks nothing.
 */
public final class Observer {
  private final SparkContext spark;
  private final Supplier<Catalogue> catalogue;

  /** Spark names only the root of an execution, so the nesting is followed here. */
  @SuppressWarnings("ThreadLocalUsage") // one per context, since their ids are unrelated
  private final ThreadLocal<Deque<Observation>> openExecutions = new ThreadLocal<>();

  public Observer(SparkContext spark, Supplier<Catalogue> catalogue) {
    this.spark = spark;
    this.catalogue = catalogue;
  }

  static boolean isTaskEvent(SparkListenerEvent event) {
    return event instanceof SparkListenerTaskEnd || event instanceof SparkListenerTaskStart;
  }

  /**
   * Returns null for an event of no interest.
   *
   * @param isLive whether this is the thread that posts the event
   */
  public @Nullable Observation observe(SparkListenerEvent event, boolean isLive) {
    Observation observation = new Observation(event);
    observation.isLive = isLive;
    if (isTaskEvent(event) || isPlain(event)) {
      return observation;
    }
    try {
      return complete(observation) ? observation : null;
    } catch (Throwable e) {
      Guard.report("look at " + Scala.className(event), e);
      return observation;
    }
  }

  private static boolean isPlain(SparkListenerEvent event) {
    return event instanceof SparkListenerStageSubmitted
        || event instanceof SparkListenerStageCompleted
        || event instanceof SparkListenerJobEnd
        || event instanceof SparkListenerExecutorAdded
        || event instanceof SparkListenerExecutorRemoved
        || event instanceof SparkListenerUnpersistRDD
        || event instanceof SparkListenerApplicationStart
        || event instanceof SparkListenerApplicationEnd;
  }

  private boolean complete(Observation observation) {
    SparkListenerEvent event = observation.event();
    if (event instanceof SparkListenerJobStart) {
      jobStarts(observation, (SparkListenerJobStart) event);
    } else if (event instanceof LoneCommit) {
      note(observation, SessionSettings.of(((LoneCommit) event).session(), spark.conf()));
    } else if (!event.getClass().getName().startsWith("org.apache.spark.sql.")) {
      return false; // and an application without Spark SQL loads none of its classes
    } else if (event instanceof SparkListenerSQLExecutionStart) {
      executionStarts(observation, (SparkListenerSQLExecutionStart) event);
    } else if (event instanceof SparkListenerSQLExecutionEnd) {
      executionEnds(observation, (SparkListenerSQLExecutionEnd) event);
    } else if (event instanceof SparkListenerDriverAccumUpdates) {
      Volume written =
          writesByCommand() ? null : FileWrite.in((SparkListenerDriverAccumUpdates) event);
      note(observation, written);
    } else if (event instanceof StreamingQueryListener.QueryStartedEvent) {
      RunningQuery query = RunningQuery.ofThisThread();
      note(observation, query);
      note(observation, query == null ? null : SessionSettings.of(query.session(), spark.conf()));
    } else if (event instanceof StreamingQueryListener.QueryTerminatedEvent) {
      note(observation, Instant.now()); // the event has no time of its own
    } else {
      return event instanceof SparkListenerSQLAdaptiveExecutionUpdate;
    }
    return true;
  }

  /** Such a command has its totals in its own plan. */
  private boolean writesByCommand() {
    Deque<Observation> open = openExecutions.get();
    return open != null && open.getFirst().plan instanceof DataWritingCommand;
  }

  private void jobStarts(Observation observation, SparkListenerJobStart job) {
    Properties properties = job.properties();
    String root = properties == null ? null : properties.getProperty("spark.sql.execution.root.id");
    observation.rootId = root == null ? Observation.NO_EXECUTION : Long.parseLong(root);
    // A job without stages is posted by the user's thread, which must not read the scheduler's
    // maps.
    if (!StageInfos.of(job).isEmpty()) {
      note(observation, SubmittedJob.find(spark, job.jobId()));
    }
  }

  private void executionStarts(Observation observation, SparkListenerSQLExecutionStart start) {
    long id = start.executionId();
    Object root = Scala.orNull(start.rootExecutionId());
    observation.rootId = root == null ? id : (Long) root;
    QueryExecution execution = SQLExecution.getQueryExecution(id);
    observation.execution = execution;
    if (observation.isLive) {
      placeInThread(observation, id);
      if (openExecutions.get() == null) {
        openExecutions.set(new ArrayDeque<>(2));
      }
      openExecutions.get().push(observation);
    }
    if (execution != null && Executions.isPlanned(start)) {
      if (observation.rootId == id) {
        note(observation, SessionSettings.of(Plans.session(execution), spark.conf()));
      }
      LogicalPlan plan = execution.commandExecuted();
      observation.plan = plan;
      askConnectors(observation, Moment.of(id, execution, plan, observation.isLive, false), true);
    }
  }

  private void executionEnds(Observation observation, SparkListenerSQLExecutionEnd end) {
    long id = end.executionId();
    QueryExecution execution = end.qe();
    observation.execution = execution;
    Observation start = observation.isLive ? closeInThread(id) : null;
    if (observation.isLive && start == null) {
      // Planning failed, so there was no start to say whose execution this is.
      String root = spark.getLocalProperty("spark.sql.execution.root.id");
      observation.rootId = root == null ? id : Long.parseLong(root);
      placeInThread(observation, id);
      note(observation, SessionSettings.of(Plans.session(execution), spark.conf()));
    }
    boolean hasFailed = end.executionFailure().isDefined();
    // After a failure, asking for a plan that was never made would try to make it again.
    LogicalPlan plan = start != null ? start.plan : hasFailed ? null : execution.commandExecuted();
    if (plan != null) {
      askConnectors(
          observation, Moment.of(id, execution, plan, observation.isLive, hasFailed), false);
    }
  }

  private void placeInThread(Observation observation, long id) {
    Deque<Observation> open = openExecutions.get();
    Observation parent = open == null ? null : open.peek();
    if (parent != null) {
      observation.parentId = ((SparkListenerSQLExecutionStart) parent.event()).executionId();
      observation.rootId = parent.rootId;
    } else if (SQLExecution.getQueryExecution(observation.rootId) == null) {
      // A thread made during an execution inherits its id, and keeps it after that has ended.
      observation.rootId = id;
    }
  }

  private @Nullable Observation closeInThread(long id) {
    Deque<Observation> open = openExecutions.get();
    if (open == null
        || ((SparkListenerSQLExecutionStart) open.getFirst().event()).executionId() != id) {
      return null;
    }
    Observation start = open.pop();
    if (open.isEmpty()) {
      openExecutions.remove();
    }
    return start;
  }

  private void askConnectors(Observation observation, Moment moment, boolean isStart) {
    for (Connector connector : catalogue.get().connectors()) {
      try {
        note(observation, isStart ? connector.before(moment) : connector.after(moment));
      } catch (Throwable e) {
        note(observation, e);
      }
    }
  }

  private static void note(Observation observation, @Nullable Object note) {
    if (note != null) {
      List<Object> notes = new ArrayList<>(observation.notes);
      notes.add(note);
      observation.notes = notes;
    }
  }
}
