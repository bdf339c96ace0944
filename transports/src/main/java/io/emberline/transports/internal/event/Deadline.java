package io.emberline.transports.internal.event;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A moment on the monotonic clock by which waiting must end. */
public final class Deadline {
  private static final Duration FAR = Duration.ofDays(365);
  private static final long POLL_MILLIS = 2;

  private final long nanos;

  private Deadline(long nanos) {
    this.nanos = nanos;
  }

  public static Deadline after(Duration time) {
    return new Deadline(System.nanoTime()).plus(time);
  }

  public Deadline plus(Duration time) {
    return new Deadline(nanos + (time.compareTo(FAR) > 0 ? FAR : time).toNanos());
  }

  /** Returns this moment, or the one that is so long from now if that is later. */
  public Deadline atLeast(Duration fromNow) {
    return remainingMillis() >= fromNow.toMillis() ? this : after(fromNow);
  }

  public long remainingMillis() {
    return Math.max(0, (nanos - System.nanoTime() + 999_999) / 1_000_000);
  }

  /** Waits for a thread, also when interrupted, and says whether it has ended. */
  public boolean join(Thread thread) {
    return await(() -> !thread.isAlive());
  }

  /** Waits for a condition, also when interrupted, and says whether it holds. */
  public boolean await(BooleanSupplier condition) {
    // Spark stops a context from threads that it has just interrupted.
    boolean interrupted = false;
    boolean holds = condition.getAsBoolean();
    for (; !holds && remainingMillis() > 0; holds = condition.getAsBoolean()) {
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return holds;
  }
}
