package io.emberline.transports.internal.send;

import java.util.Random;

/** Waits that double from a tenth of a second, each shortened at random by up to a half. */
final class Backoff {
  private static final long FIRST_MILLIS = 100;

  private final Random random;

  Backoff(Random random) {
    this.random = random;
  }

  long millis(int failures, long ceilingMillis) {
    long full = Math.min(ceilingMillis, FIRST_MILLIS << Math.min(Math.max(failures - 1, 0), 20));
    return full - random.nextInt((int) full / 2 + 1);
  }
}
