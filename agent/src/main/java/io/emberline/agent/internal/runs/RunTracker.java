package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.SessionSettings;
import io.emberline.agent.internal.connectors.Catalogue;
import io.emberline.agent.internal.connectors.LoneCommit;
import io.emberline.facets.Volume;
import io.emberline.settings.internal.Settings;
import java.time.Instant;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.streaming.StreamingQueryListener;

/** Turns an application's events into runs. One thread feeds it, in the order of Spark's bus. */
public final class RunTracker {
  private final Application application;
  private final Scheduling scheduling;
  private final Streams streams;
  private final Actions actions;
  private final RddJobs rddJobs;
  private final Procedures procedures;
  private final DriverExit driverExit;
  private final Runnable onEnd;
  private boolean hasEnded;

  /**
   * Starts the application's run.
   *
   * @param onEnd runs after the last event
   */
  public RunTracker(
      SparkContext spark,
      Settings settings,
      Catalogue catalogue,
      Emitter emitter,
      DriverExit driverExit,
      Runnable onEnd) {
    this.driverExit = driverExit;
    this.onEnd = onEnd;
    application = new Application(spark, settings, catalogue, emitter);
    scheduling = new Scheduling(spark.conf(), spark.startTime());
    streams = new Streams(application);
    procedures = new Procedures(application);
    actions = new Actions(application, scheduling, streams, procedures);
    rddJobs = new RddJobs(application, scheduling);
    application.start();
  }

  public void accept(Observation observation) {
    if (hasEnded) {
      return;
    }
    if (observation.followsLoss()) {
      scheduling.eventsLost();
    }
    SparkListenerEvent event = observation.event();
    if (scheduling.route(event)) {
      return;
    }
    if (event instanceof SparkListenerJobStart) {
      if (!actions.jobStarted(observation, (SparkListenerJobStart) event)) {
        rddJobs.started(observation, (SparkListenerJobStart) event);
      }
    } else if (event instanceof SparkListenerJobEnd) {
      rddJobs.ended((SparkListenerJobEnd) event);
    } else if (event instanceof LoneCommit) {
      procedures.committed((LoneCommit) event, observation.note(SessionSettings.class));
    } else if (event instanceof SparkListenerApplicationEnd) {
      end((SparkListenerApplicationEnd) event);
    } else if (event.getClass().getName().startsWith("org.apache.spark.sql.")) {
      acceptSql(observation, event);
    }
  }

  private void acceptSql(Observation observation, SparkListenerEvent event) {
    Volume written = observation.note(Volume.class);
    if (event instanceof SparkListenerSQLExecutionStart) {
      actions.started(observation, (SparkListenerSQLExecutionStart) event);
    } else if (event instanceof SparkListenerSQLExecutionEnd) {
      actions.ended(observation, (SparkListenerSQLExecutionEnd) event);
    } else if (event instanceof SparkListenerDriverAccumUpdates) {
      long executionId = ((SparkListenerDriverAccumUpdates) event).executionId();
      actions.sqlEvent(executionId, event);
      if (written != null) {
        actions.filesWritten(executionId, written);
      }
    } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate) {
      actions.sqlEvent(((SparkListenerSQLAdaptiveExecutionUpdate) event).executionId(), event);
    } else if (event instanceof StreamingQueryListener.QueryStartedEvent) {
      streams.started(observation, (StreamingQueryListener.QueryStartedEvent) event);
    } else if (event instanceof StreamingQueryListener.QueryTerminatedEvent) {
      Instant postedAt = Objects.requireNonNull(observation.note(Instant.class));
      streams.terminated(
          (StreamingQueryListener.QueryTerminatedEvent) event, postedAt.toEpochMilli());
    }
  }

  private void end(SparkListenerApplicationEnd end) {
    hasEnded = true;
    try {
      actions.abortAll(end.time());
      rddJobs.abortAll(end.time());
      streams.abortAll(end.time());
      application.end(
          end.time(),
          driverExit.finish(end, application.spark.conf()),
          scheduling.cluster.usage(end.time()));
    } finally {
      onEnd.run();
    }
  }
}
