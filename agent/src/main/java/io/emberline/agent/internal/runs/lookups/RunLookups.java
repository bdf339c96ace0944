package io.emberline.agent.internal.runs.lookups;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.Lookup;
import io.emberline.facets.internal.Loss;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The look-ups of one run. One that fails or is late becomes one of the run's problems. */
public final class RunLookups {
  private final LookupPool pool;
  private final Problems problems;
  private final Deque<CompletableFuture<Void>> onceIdle = new ArrayDeque<>(1);
  private int open;

  RunLookups(LookupPool pool, Problems problems) {
    this.pool = pool;
    this.problems = problems;
  }

  /** Starts a look-up. If it is answered in time, {@code use} runs on the listener's thread. */
  public <R> void start(Lookup<R> lookup, Consumer<R> use) {
    Lookup<Runnable> whole =
        Lookup.of(
            lookup.purpose(),
            lookup.resource(),
            lookup.work(),
            answer -> () -> use.accept(answer.get()));
    open++;
    String refusal = pool.submit(new LookupPool.Call(this, whole));
    if (refusal != null) {
      failed(lookup.purpose(), refusal);
    }
  }

  public boolean isIdle() {
    return open == 0;
  }

  /** Completes on the listener's thread as soon as no look-up is open, which is usually at once. */
  public CompletableFuture<Void> idle() {
    CompletableFuture<Void> idle = new CompletableFuture<>();
    onceIdle.add(idle);
    goOn();
    return idle;
  }

  /** Stops waiting, also for any look-ups that the run's next step starts. */
  @SuppressWarnings("ReferenceEquality")
  public void giveUp(String reason) {
    while (open > 0) {
      pool.giveUp(call -> call.owner == this, reason);
    }
  }

  void answered(String purpose, Supplier<Runnable> answer) {
    problems.run(purpose, () -> answer.get().run());
    open--;
    goOn();
  }

  void failed(String purpose, String reason) {
    problems.add(Loss.CANNOT.of(purpose, reason));
    open--;
    goOn();
  }

  private void goOn() {
    while (open == 0 && !onceIdle.isEmpty()) {
      onceIdle.remove().complete(null);
    }
  }
}
