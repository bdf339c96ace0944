package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A call that may be slow, such as reading a table's log. It runs on a thread of Emberline's and is
 * never interrupted. Only its own run waits for it, and for a bounded time; a run that gets no
 * answer goes without, and says so.
 *
 * @param <R> what the answer is turned into
 */
@AutoValue
public abstract class Lookup<R> {
  Lookup() {}

  /** Completes the sentence "Cannot ...", as in {@code read the log of /data/orders}. */
  public abstract String purpose();

  /** What is called. Look-ups of a resource that hangs do not hold up those of another. */
  public abstract Object resource();

  /** Makes the call, and returns what the listener's thread must do with the answer. */
  public abstract Callable<Supplier<R>> work();

  /**
   * Describes a look-up.
   *
   * @param call runs on another thread, so it must not use the {@link ConnectorContext}
   * @param then runs on the listener's thread
   */
  public static <T, R> Lookup<R> of(
      String purpose, Object resource, Callable<T> call, Function<T, R> then) {
    return new AutoValue_Lookup<>(
        purpose,
        resource,
        () -> {
          T answer = call.call();
          return () -> then.apply(answer);
        });
  }
}
