package io.emberline.facets.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A map that forgets the entry used longest ago, so that a driver or a log can go on for ever. */
public final class BoundedMap<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1L;

  private final int capacity;
  private final transient Consumer<V> onEviction;

  public BoundedMap(int capacity) {
    super(16, 0.75f, true);
    this.capacity = capacity;
    onEviction = value -> {};
  }

  /**
   * Its entries leave in the order in which they came. The consumer gets each value that has to
   * leave, and must not change this map.
   */
  public BoundedMap(int capacity, Consumer<V> onEviction) {
    this.capacity = capacity;
    this.onEviction = onEviction;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    boolean full = size() > capacity;
    if (full) {
      onEviction.accept(eldest.getValue());
    }
    return full;
  }
}
