package io.emberline.cli.internal.input;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A map that keeps only its latest entries, so that an endless log needs bounded memory. */
public final class Recent<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>();
  private final int capacity;

  public Recent(int capacity) {
    this.capacity = capacity;
  }

  /** Makes this the latest entry, and returns the value that had to leave for it. */
  public Optional<V> put(K key, V value) {
    entries.remove(key);
    entries.put(key, value);
    if (entries.size() <= capacity) {
      return Optional.empty();
    }
    Iterator<V> values = entries.values().iterator();
    V eldest = values.next();
    values.remove();
    return Optional.of(eldest);
  }

  public @Nullable V get(K key) {
    return entries.get(key);
  }

  public @Nullable V remove(K key) {
    return entries.remove(key);
  }

  /** A live view, oldest first. */
  public Collection<V> values() {
    return entries.values();
  }
}
