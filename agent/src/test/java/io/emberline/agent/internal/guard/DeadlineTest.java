package io.emberline.agent.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  @Test
  void manyHealthyCallsMayRunAtOnce() throws Exception {
    CyclicBarrier all = new CyclicBarrier(12);
    Callable<Integer> call = () -> Deadline.within(Duration.ofSeconds(30), all::await);
    ExecutorService threads = Executors.newCachedThreadPool();
    Set<Integer> arrivals = new HashSet<>();

    for (Future<Integer> answer : threads.invokeAll(Collections.nCopies(12, call))) {
      arrivals.add(answer.get());
    }

    threads.shutdown();
    assertThat(arrivals).hasSize(12);
  }
}
