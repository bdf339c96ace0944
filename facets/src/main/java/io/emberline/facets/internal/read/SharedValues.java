package io.emberline.facets.internal.read;

import io.emberline.facets.internal.BoundedMap;
import java.util.Map;
import java.util.function.Function;

/** Thousands of runs name the same few datasets, schemas and steps, so they share one copy. */
final class SharedValues<T> {
  static final int CAPACITY = 10_000;

  private final Map<T, T> known = new BoundedMap<>(CAPACITY);

  T of(T value) {
    return known.computeIfAbsent(value, Function.identity());
  }
}
