package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Values under dotted keys, in which letter case and underscores make no difference. */
final class Tree {
  private static final int MAX_DEPTH = 32;

  /** A key as the user spelled it, and its text or list. */
  static final class Leaf {
    final String key;
    final Object value;

    Leaf(String key, Object value) {
      this.key = key;
      this.value = value;
    }
  }

  private final TreeMap<String, Leaf> leaves = new TreeMap<>();

  static String fold(String key) {
    return key.toLowerCase(Locale.ROOT).replace("_", "");
  }

  /**
   * Adds text, a list, or each leaf of a map. A blank value counts as absent, except for a
   * producer's property, where it turns something off.
   */
  void put(String key, @Nullable Object value) {
    requireShallow(value, 0);
    if (value instanceof Map) {
      String prefix = key.isEmpty() ? "" : key + ".";
      ((Map<?, ?>) value)
          .forEach((name, child) -> put(prefix + String.valueOf(name).strip(), child));
    } else if (value instanceof List && ("." + fold(key)).endsWith(".transports")) {
      putMembers(key, (List<?>) value);
    } else if (value instanceof List) {
      leaves.put(fold(key), new Leaf(key, value));
    } else if (value != null
        && (!value.toString().isBlank() || fold(key).contains(".properties."))) {
      leaves.put(fold(key), new Leaf(key, value.toString().strip()));
    }
  }

  /** Bounds the recursion of those who read the value. */
  private static void requireShallow(@Nullable Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("nested too deeply");
    }
    if (value instanceof Map) {
      ((Map<?, ?>) value).values().forEach(child -> requireShallow(child, depth + 1));
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(child -> requireShallow(child, depth + 1));
    }
  }

  /** Gives a composite's list of members the shape of its other form, a map by name. */
  private void putMembers(String key, List<?> members) {
    for (int i = 0; i < members.size(); i++) {
      Object member = members.get(i);
      Object given = member instanceof Map ? ((Map<?, ?>) member).get("name") : null;
      String name = given == null ? "" : given.toString().strip().replace('.', '-');
      boolean usable = !name.isEmpty() && below(key + "." + name).isEmpty();
      put(key + "." + (usable ? name : String.valueOf(i)), member);
    }
  }

  @Nullable Object get(String key) {
    Leaf leaf = leaves.get(fold(key));
    return leaf == null ? null : leaf.value;
  }

  @Nullable String text(String key) {
    Object value = get(key);
    return value instanceof String ? (String) value : null;
  }

  @Nullable Object remove(String key) {
    Leaf leaf = leaves.remove(fold(key));
    return leaf == null ? null : leaf.value;
  }

  void removeBelow(String prefix) {
    range(prefix).clear();
  }

  Collection<Leaf> leaves() {
    return new ArrayList<>(leaves.values());
  }

  /** Returns the values below a prefix, by the rest of their keys. */
  Map<String, Object> below(String prefix) {
    int depth = prefix.isEmpty() ? 0 : prefix.split("\\.", -1).length;
    Map<String, Object> found = new LinkedHashMap<>();
    for (Leaf leaf : range(prefix).values()) {
      found.put(leaf.key.split("\\.", depth + 1)[depth], leaf.value);
    }
    return found;
  }

  Set<String> names(String prefix) {
    Map<String, String> names = new TreeMap<>();
    for (String key : below(prefix).keySet()) {
      String name = key.split("\\.", 2)[0];
      names.putIfAbsent(fold(name), name);
    }
    return new LinkedHashSet<>(names.values());
  }

  private Map<String, Leaf> range(String prefix) {
    // '/' is the character after '.'.
    return prefix.isEmpty() ? leaves : leaves.subMap(fold(prefix) + ".", fold(prefix) + "/");
  }
}
