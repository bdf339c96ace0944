package io.emberline.settings.internal;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The declaration of one setting: its name, type, default and meaning. A default is written as a
 * user would write it. In a name, {@code <word>} stands for a part that the user chooses.
 */
public final class Key<T> {
  private final String name;
  private final String fallback;
  private final String meaning;
  private final Function<Settings, T> reader;

  private Key(String name, String fallback, String meaning, Function<Settings, T> reader) {
    this.name = name;
    this.fallback = fallback;
    this.meaning = meaning;
    this.reader = reader;
  }

  static Key<Optional<String>> text(String name, String meaning) {
    return new Key<>(name, "", meaning, settings -> settings.text(name));
  }

  static Key<String> text(String name, String fallback, String meaning) {
    return new Key<>(name, fallback, meaning, settings -> settings.text(name).orElse(fallback));
  }

  static Key<Boolean> flag(String name, boolean fallback, String meaning) {
    List<String> choices = List.of("false", "true");
    return parsed(
        name,
        String.valueOf(fallback),
        meaning,
        "one of true, false",
        text -> Boolean.valueOf(choices.get(choices.indexOf(lower(text)))));
  }

  /** The choices are the constants of the default's type. */
  static <E extends Enum<E>> Key<E> choice(String name, E fallback, String meaning) {
    Class<E> type = fallback.getDeclaringClass();
    List<String> choices = new ArrayList<>();
    for (E choice : type.getEnumConstants()) {
      choices.add(lower(choice.name()));
    }
    return parsed(
        name,
        lower(fallback.name()),
        meaning,
        "one of " + String.join(", ", choices),
        text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
  }

  static Key<Integer> number(String name, int fallback, String meaning) {
    return parsed(name, String.valueOf(fallback), meaning, "a whole number", Integer::valueOf);
  }

  static Key<Long> size(String name, String fallback, String meaning) {
    return parsed(name, fallback, meaning, "a size such as 900k, 256m or 1g", Quantities::bytes);
  }

  static Key<Duration> time(String name, String fallback, String meaning) {
    return parsed(name, fallback, meaning, "a time such as 500ms, 10s or 2min", Quantities::time);
  }

  static Key<List<String>> list(String name, String meaning) {
    return new Key<>(name, "", meaning, settings -> settings.list(name));
  }

  /** For {@code prefix.<name>}: the values by name, which may hold dots. */
  static Key<Map<String, String>> map(String name, String meaning) {
    return new Key<>(name, "", meaning, settings -> settings.map(prefix(name)));
  }

  /** For {@code prefix.<name>.<option>}: the options of each name. */
  static Key<Map<String, Settings>> blocks(String name, String meaning) {
    return new Key<>(
        name,
        "",
        meaning,
        settings -> {
          Settings all = settings.at(prefix(name));
          Map<String, Settings> blocks = new LinkedHashMap<>();
          all.names().forEach(member -> blocks.put(member, all.at(member)));
          return blocks;
        });
  }

  /** For {@code prefix.<option>}: the options. */
  static Key<Settings> block(String name, String meaning) {
    return new Key<>(name, "", meaning, settings -> settings.at(prefix(name)));
  }

  /** For {@code prefix.<name>.flag}: the names whose flag is true, in any letter case. */
  static Key<Set<String>> flagged(String name, String meaning) {
    String suffix = name.substring(name.indexOf('>') + 1);
    return new Key<>(
        name,
        "false",
        meaning,
        settings -> {
          Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
          for (String rest : settings.map(prefix(name)).keySet()) {
            if (lower(rest).endsWith(suffix)
                && settings.get(flag(prefix(name) + "." + rest, false, meaning))) {
              names.add(rest.substring(0, rest.length() - suffix.length()));
            }
          }
          return names;
        });
  }

  private static <T> Key<T> parsed(
      String name, String fallback, String meaning, String expected, Function<String, T> parser) {
    return new Key<>(
        name, fallback, meaning, settings -> settings.parse(name, fallback, expected, parser));
  }

  /** Returns the keys that are constants of a class. */
  static List<Key<?>> declaredIn(Class<?> holder) {
    List<Key<?>> keys = new ArrayList<>();
    for (Field field : holder.getFields()) {
      try {
        keys.add((Key<?>) field.get(null));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return keys;
  }

  private static String prefix(String name) {
    return name.substring(0, name.indexOf(".<"));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Returns the name within its block, without {@code spark.openlineage.}. */
  public String name() {
    return name;
  }

  /** Returns the default, for a value that its reader cannot use. */
  public T fallbackValue() {
    return readFrom(Settings.empty());
  }

  String fallback() {
    return fallback;
  }

  String meaning() {
    return meaning;
  }

  T readFrom(Settings settings) {
    return reader.apply(settings);
  }
}
