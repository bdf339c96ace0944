package io.emberline.facets.internal.read;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A map that keeps only its latest entries, so that an endless log needs bounded memory. */
public final class RecentMap<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1L;

  private final int capacity;
  private final transient Consumer<V> onEviction;

  public RecentMap(int capacity) {
    this(capacity, value -> {});
  }

  /** The consumer gets each value that has to leave, and must not change this map. */
  public RecentMap(int capacity, Consumer<V> onEviction) {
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
