package io.emberline.agent.internal.runs.lookups;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.spi.Lookup;
import io.emberline.facets.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LookupPoolTest {
  private static final Duration NEVER = Duration.ofHours(1);

  private final Semaphore wakes = new Semaphore(0);
  private final CountDownLatch storage = new CountDownLatch(1);
  private final Problems problems = new Problems();
  private final List<String> answers = new ArrayList<>();

  @AfterEach
  void letTheStorageAnswer() {
    storage.countDown();
  }

  @Test
  void storageThatHangsHoldsUpNoOtherRun() throws Exception {
    LookupPool pool = pool(NEVER);
    RunLookups stuck = pool.forRun(new Problems());
    for (int i = 0; i < 100; i++) {
      stuck.start(hanging(new CompletableFuture<>()), answers::add);
    }
    RunLookups other = pool.forRun(problems);
    other.start(Lookup.of("list", "another store", () -> "listed", text -> text), answers::add);

    deliverUntilIdle(pool, other);

    assertThat(answers).containsExactly("listed");
    assertThat(stuck.isIdle()).isFalse();
  }

  @Test
  void lateCallIsNamedIgnoredAndNeverInterrupted() throws Exception {
    LookupPool pool = pool(Duration.ofMillis(20));
    RunLookups run = pool.forRun(problems);
    CompletableFuture<Boolean> wasInterrupted = new CompletableFuture<>();
    run.start(hanging(wasInterrupted), answers::add);

    deliverUntilIdle(pool, run);
    pool.close(Duration.ZERO);
    storage.countDown();

    assertThat(wasInterrupted.get()).isFalse();
    pool.deliver();
    assertThat(answers).isEmpty();
    assertThat(problems.all())
        .extracting(Problem::message)
        .containsExactly("Cannot read the log: no answer within 20 ms");
  }

  @Test
  void exitGivesUpOnWhatIsLeftAndStillEndsTheRun() {
    LookupPool pool = pool(NEVER);
    RunLookups run = pool.forRun(problems);
    run.start(hanging(new CompletableFuture<>()), answers::add);
    run.idle().thenRun(() -> answers.add("ended"));

    pool.close(Duration.ZERO);

    assertThat(answers).containsExactly("ended");
    assertThat(problems.all())
        .extracting(Problem::message)
        .singleElement()
        .asString()
        .contains("application ended first");
  }

  private LookupPool pool(Duration limit) {
    return new LookupPool(limit, wakes::release, new Guard());
  }

  private void deliverUntilIdle(LookupPool pool, RunLookups run) throws InterruptedException {
    while (!run.isIdle()) {
      wakes.acquire();
      pool.deliver();
    }
  }

  private Lookup<String> hanging(CompletableFuture<Boolean> wasInterrupted) {
    return Lookup.of(
        "read the log",
        "slow store",
        () -> {
          try {
            storage.await();
            wasInterrupted.complete(false);
          } catch (InterruptedException e) {
            wasInterrupted.complete(true);
          }
          return "late";
        },
        text -> text);
  }
}
