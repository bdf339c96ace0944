package io.emberline.agent.spi.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Reads Scala values through the few methods that link on both 2.12 and 2.13. */
public final class Scala {
  private static final ClassValue<String> NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          String name = type.getName();
          return name.substring(name.lastIndexOf('.') + 1);
        }
      };

  private Scala() {}

  /** Returns a class's name without its package, since Spark moves classes between packages. */
  public static String className(Object value) {
    return NAMES.get(value.getClass());
  }

  /** Copies a Scala or Java collection, an Option or an array. Null gives an empty list. */
  @SuppressWarnings("MixedMutabilityReturnType") // most lists are empty, and callers only read
  public static <T> List<T> list(@Nullable Object items, Class<T> type) {
    if (items instanceof scala.collection.Iterable) {
      scala.collection.Iterator<?> iterator = ((scala.collection.Iterable<?>) items).iterator();
      if (!iterator.hasNext()) {
        return Collections.emptyList();
      }
      List<T> list = new ArrayList<>();
      while (iterator.hasNext()) {
        list.add(type.cast(iterator.next()));
      }
      return list;
    }
    List<T> list = new ArrayList<>();
    if (items instanceof Object[]) {
      for (Object item : (Object[]) items) {
        list.add(type.cast(item));
      }
    } else if (items instanceof Iterable) {
      for (Object item : (Iterable<?>) items) {
        list.add(type.cast(item));
      }
    } else if (items instanceof Option && ((Option<?>) items).isDefined()) {
      list.add(type.cast(((Option<?>) items).get()));
    }
    return list;
  }

  /** Returns what an Option or Optional holds; any other value is returned as it is. */
  public static @Nullable Object unwrap(@Nullable Object value) {
    if (value instanceof Option) {
      return orNull((Option<?>) value);
    }
    return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
  }

  public static <T> @Nullable T orNull(@Nullable Option<T> option) {
    return option != null && option.isDefined() ? option.get() : null;
  }

  /** Copies a Scala or Java map of options into a map that ignores the letter case of keys. */
  public static Map<String, String> options(@Nullable Object map) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    BiConsumer<Object, Object> put =
        (key, value) -> {
          if (key != null && value != null) {
            options.put(key.toString(), value.toString());
          }
        };
    if (map instanceof Map) {
      ((Map<?, ?>) map).forEach(put);
    } else {
      for (Object entry : list(map, Object.class)) {
        put.accept(((Tuple2<?, ?>) entry)._1(), ((Tuple2<?, ?>) entry)._2());
      }
    }
    return options;
  }
}
