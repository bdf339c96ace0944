package io.emberline.it.lakes;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;

/** Runs pieces of work, numbered from 1, on threads that start at the same moment. */
final class Together {
  private Together() {}

  static void run(int count, IntConsumer work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(count);
    List<Callable<Object>> pieces = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      int number = i;
      pieces.add(
          () -> {
            start.await();
            work.accept(number);
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      for (Future<Object> piece : threads.invokeAll(pieces)) {
        piece.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
