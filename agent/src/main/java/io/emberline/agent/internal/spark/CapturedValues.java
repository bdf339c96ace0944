package io.emberline.agent.internal.spark;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Searches the fields of a closure or a small object, for what nothing else gives. */
public final class CapturedValues {
  private static final int MAX_OBJECTS = 64;

  private CapturedValues() {}

  /**
   * Returns the first match, nearest first and in the order of the fields.
   *
   * @param looksInto says which objects to open; arrays of objects are always opened
   * @param match takes a field's name and its value, and returns null to go on
   */
  public static <T> @Nullable T first(
      Object start, Predicate<Object> looksInto, BiFunction<String, Object, @Nullable T> match) {
    Deque<Object> waiting = new ArrayDeque<>(List.of(start));
    for (int opened = 0; opened < MAX_OBJECTS && !waiting.isEmpty(); opened++) {
      for (Map.Entry<String, Object> part : partsOf(waiting.remove())) {
        T found = match.apply(part.getKey(), part.getValue());
        if (found != null) {
          return found;
        }
        if (part.getValue() instanceof Object[] || looksInto.test(part.getValue())) {
          waiting.add(part.getValue());
        }
      }
    }
    return null;
  }

  private static List<Map.Entry<String, Object>> partsOf(Object holder) {
    List<Map.Entry<String, Object>> parts = new ArrayList<>();
    if (holder instanceof Object[]) {
      for (Object item : (Object[]) holder) {
        if (item != null) {
          parts.add(Map.entry("", item));
        }
      }
      return parts;
    }
    for (Field field : holder.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
        try {
          Object value = field.get(holder);
          if (value != null) {
            parts.add(Map.entry(field.getName(), value));
          }
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return parts;
  }
}
