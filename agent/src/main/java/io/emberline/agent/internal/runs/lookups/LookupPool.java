package io.emberline.agent.internal.runs.lookups;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.Lookup;
import io.emberline.transports.internal.queue.Daemons;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs slow calls on threads of its own, and brings their answers back to the listener's thread,
 * which alone may use this class. No call is interrupted: one that is late is only ignored.
 */
public final class LookupPool {
  public static final Duration LIMIT = Duration.ofSeconds(10);

  private static final int MAX_CALLS_PER_RESOURCE = 2;
  private static final int MAX_CALLS = 32;
  private static final int MAX_WAITING = 1_000;

  private final Duration limit;
  private final Runnable wake;
  private final Guard guard;
  private final Set<Call> waiting = new LinkedHashSet<>();
  private final List<Object> busyResources = new ArrayList<>();
  private final BlockingQueue<Runnable> answers = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("io"));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Daemons.named("timer"));
  private boolean hasAlarm;
  private boolean isClosed;

  /** A look-up that has not been answered or given up. */
  static final class Call {
    final RunLookups owner;
    final Lookup<Runnable> lookup;
    final long startNanos = System.nanoTime();
    boolean isRunning;

    Call(RunLookups owner, Lookup<Runnable> lookup) {
      this.owner = owner;
      this.lookup = lookup;
    }
  }

  /**
   * @param wake has {@link #deliver} called soon; it is run from other threads
   */
  public LookupPool(Duration limit, Runnable wake, Guard guard) {
    this.limit = limit;
    this.wake = wake;
    this.guard = guard;
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  public RunLookups forRun(Problems problems) {
    return new RunLookups(this, problems);
  }

  /** Hands over the answers that have come, and gives up on the calls that are late. */
  public void deliver() {
    for (Runnable answer = answers.poll(); answer != null; answer = answers.poll()) {
      guard.run("use the answer to a look-up", answer);
    }
    long now = System.nanoTime();
    giveUp(
        call -> now - call.startNanos >= limit.toNanos(),
        "no answer within " + limit.toMillis() + " ms");
    dispatch();
  }

  /** At exit: waits a little for the answers that are due, and gives up on the rest. */
  public void close(Duration grace) {
    long end = System.nanoTime() + grace.toNanos();
    try {
      while (!waiting.isEmpty() && end - System.nanoTime() > 0) {
        Runnable answer = answers.poll(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (answer != null) {
          guard.run("use the answer to a look-up", answer);
          dispatch();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    isClosed = true;
    giveUp(call -> true, "the application ended first");
    threads.shutdown();
    timer.shutdown();
  }

  /** Returns why the call is refused, or null if its answer will be waited for. */
  @Nullable String submit(Call call) {
    if (isClosed || waiting.size() >= MAX_WAITING) {
      return isClosed ? "the application ended first" : "too many look-ups are waiting";
    }
    waiting.add(call);
    dispatch();
    return null;
  }

  void giveUp(Predicate<Call> which, String reason) {
    for (Call call : List.copyOf(waiting)) {
      if (which.test(call) && waiting.remove(call)) {
        guard.run("end a run", () -> call.owner.failed(call.lookup.purpose(), reason));
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void dispatch() {
    for (Call call : waiting) {
      Object resource = call.lookup.resource();
      if (!call.isRunning
          && busyResources.size() < MAX_CALLS
          && Collections.frequency(busyResources, resource) < MAX_CALLS_PER_RESOURCE) {
        call.isRunning = true;
        busyResources.add(resource);
        threads.execute(() -> run(call));
      }
    }
    if (!waiting.isEmpty() && !hasAlarm) {
      hasAlarm = true;
      long left = waiting.iterator().next().startNanos + limit.toNanos() - System.nanoTime();
      timer.schedule(this::ring, left, TimeUnit.NANOSECONDS);
    }
  }

  private void ring() {
    answers.add(() -> hasAlarm = false);
    wake.run();
  }

  private void run(Call call) {
    Runnable outcome;
    try {
      Supplier<Runnable> answer = call.lookup.work().call();
      outcome = () -> call.owner.answered(call.lookup.purpose(), answer);
    } catch (Throwable e) {
      outcome = () -> call.owner.failed(call.lookup.purpose(), e.toString());
    }
    Runnable known = outcome;
    answers.add(
        () -> {
          busyResources.remove(call.lookup.resource());
          if (waiting.remove(call)) {
            known.run();
          }
        });
    wake.run();
  }
}
