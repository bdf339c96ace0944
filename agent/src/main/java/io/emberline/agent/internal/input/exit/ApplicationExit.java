package io.emberline.agent.internal.input.exit;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.runs.Ending;
import io.emberline.agent.internal.runs.ProgramEnd;
import io.emberline.agent.internal.runs.RunTracker;
import io.emberline.agent.internal.spark.Contexts;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Delivery;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.queue.Daemons;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.jspecify.annotations.Nullable;

/**
 * Ends everything when the SparkContext stops, within {@code shutdown.timeout} in all.
 *
 * <p>Most programs stop the context in a {@code finally} block, before their failure shows. So the
 * application's own ending waits for the program's end, or for a limited time if it lives on. What
 * it used is final by then, and is sent at once, since the JVM may be killed during that wait.
 */
public final class ApplicationExit {
  private static final long MAX_LOOKUP_MILLIS = 3_000;

  /** No context starts and stops in less. */
  private static final long LOOK_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final SparkContext spark;
  private final RunTracker runs;
  private final Delivery delivery;
  private final DriverExit driver;
  private final Guard guard;
  private final Duration waitForProgram;
  private final Runnable onNews = this::endIfKnown;
  private Duration timeLeft;
  private volatile boolean hasEnded;

  public ApplicationExit(
      SparkContext spark,
      RunTracker runs,
      Delivery delivery,
      DriverExit driver,
      Settings settings,
      Guard guard) {
    this.spark = spark;
    this.runs = runs;
    this.delivery = delivery;
    this.driver = driver;
    this.guard = guard;
    waitForProgram = settings.get(Keys.ENDING_WAIT);
    timeLeft = settings.get(Keys.SHUTDOWN_TIMEOUT);
  }

  /** Runs on the listener's thread, for which Spark's {@code stop} waits. */
  public void contextStopped(SparkListenerApplicationEnd stop) {
    Deadline limit = Deadline.after(timeLeft.minusMillis(System.currentTimeMillis() - stop.time()));
    ProgramEnd end = known(stop);
    Duration grace = Duration.ofMillis(Math.min(limit.remainingMillis() / 3, MAX_LOOKUP_MILLIS));
    boolean isFatal = end != null && Ending.FATAL_ERROR.equals(end.ending());
    guard.run(
        "end the open runs", () -> runs.endOpenRuns(stop.time(), isFatal, grace, run -> true));
    if (end == null) {
      // A backlog, or an event that keeps failing, would use up the time that the ending needs.
      delivery.flush(Deadline.after(Duration.ofMillis(limit.remainingMillis() / 3)));
    }
    timeLeft = Duration.ofMillis(limit.remainingMillis());
    if (end != null) {
      end(end);
      return;
    }
    ProcessWatch.INSTANCE.listen(onNews);
    Daemons.named("linger")
        .newThread(
            () -> guard.run("wait for the program", () -> linger(Deadline.after(waitForProgram))))
        .start();
  }

  private @Nullable ProgramEnd known(SparkListenerApplicationEnd stop) {
    if (driver.isStoppedByYarn()) {
      return ProgramEnd.seen(Ending.KILLED_BY_YARN);
    }
    ProgramEnd end = driver.programEnd();
    Ending ending = end == null ? null : end.ending();
    ProgramEnd ofStop = ProgramEnd.of(stop);
    return ofStop == null || (ending != null && !ending.succeeded()) ? end : ofStop;
  }

  private void linger(Deadline limit) {
    while (!hasEnded) {
      SparkContext current = Contexts.current();
      if (current != null && !current.equals(spark)) {
        end(ProgramEnd.seen(Ending.COMPLETE)); // whatever comes now is the next context's
      } else if (limit.remainingMillis() == 0) {
        endIfKnown();
        end(ProgramEnd.unseen("The program went on for a while after it had stopped Spark."));
      } else {
        LockSupport.parkNanos(LOOK_EVERY_NANOS);
      }
    }
  }

  private void endIfKnown() {
    guard.run(
        "see how the program ends",
        () -> {
          ProgramEnd end = driver.programEnd();
          if (end != null) {
            end(end);
          }
        });
  }

  /** A second caller waits for the first, so that the JVM does not exit in the middle. */
  private synchronized void end(ProgramEnd end) {
    if (!hasEnded) {
      hasEnded = true;
      guard.run("end the application", () -> runs.endApplication(end));
      guard.run("deliver the last events", () -> delivery.closeBy(Deadline.after(timeLeft)));
      ProcessWatch.INSTANCE.forget(onNews);
    }
  }
}
