package io.emberline.cli.internal.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each distinct value a position in a list, by which the page refers to it. */
final class Numbering<T> {
  private final Map<T, Integer> positions = new HashMap<>();
  private final List<T> values = new ArrayList<>();

  /** Adds the value if it is new. */
  int of(T value) {
    return positions.computeIfAbsent(
        value,
        added -> {
          values.add(added);
          return values.size() - 1;
        });
  }

  boolean has(T value) {
    return positions.containsKey(value);
  }

  List<T> values() {
    return values;
  }
}
