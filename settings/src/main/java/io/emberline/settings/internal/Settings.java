package io.emberline.settings.internal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The merged, immutable settings; a bad value gets one warning and the fallback.
 *
 * <p>Keys go without {@code spark.openlineage.}, and {@code spark.emberline.x} is {@code
 * emberline.x}. Letter case and underscores in keys and spaces around values do not matter.
 */
public final class Settings {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

  private final Tree tree;
  private final String prefix;
  private final Set<String> warnedKeys;

  private Settings(Tree tree, String prefix, Set<String> warnedKeys) {
    this.tree = tree;
    this.prefix = prefix;
    this.warnedKeys = warnedKeys;
  }

  /**
   * Merges the whole Spark conf over {@code openlineage.yml} over variables. Never throws. It reads
   * at most that one file, and gives no warning of keys if {@link Keys#DISABLED} is true.
   */
  public static Settings load(Map<String, String> sparkConf, Map<String, String> environment) {
    Tree tree = new Tree();
    try {
      tree = Sources.merge(sparkConf, environment);
      if (!"true".equalsIgnoreCase(tree.text("disabled"))) {
        KnownKeys.check(tree);
      }
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("Could not read the lineage settings: {}", e.getClass().getName());
    }
    return new Settings(tree, "", ConcurrentHashMap.newKeySet());
  }

  /** Returns settings in which every key has its default. */
  public static Settings empty() {
    return new Settings(new Tree(), "", ConcurrentHashMap.newKeySet());
  }

  /** Returns a setting's value, or its default. */
  public <T> T get(Key<T> key) {
    return key.readFrom(this);
  }

  /** Returns a value that is not blank; the items of a YAML list are joined by semicolons. */
  public Optional<String> text(String key) {
    Object value = tree.get(path(key));
    return value == null ? Optional.empty() : Optional.of(asText(value)).filter(t -> !t.isEmpty());
  }

  /**
   * Returns the items of a YAML list, {@code [a;b]} or {@code a;b}. Backslash escapes stay in the
   * item, and a YAML tag object becomes {@code key:value} or {@code key:value:source}.
   */
  public List<String> list(String key) {
    return List.copyOf(Lists.items(tree.get(path(key))));
  }

  /** Returns the values below a prefix, by the rest of their keys as the user spelled them. */
  public Map<String, String> map(String prefix) {
    Map<String, String> values = new LinkedHashMap<>();
    tree.below(path(prefix)).forEach((key, value) -> values.put(key, asText(value)));
    return Collections.unmodifiableMap(values);
  }

  /** Returns the settings below a prefix. */
  public Settings at(String prefix) {
    return new Settings(tree, path(prefix), warnedKeys);
  }

  /** Returns all settings, of which these are a block. */
  public Settings whole() {
    return new Settings(tree, "", warnedKeys);
  }

  /** Returns the names of the direct children, sorted. */
  public Set<String> names() {
    return Collections.unmodifiableSet(tree.names(prefix));
  }

  /** Returns these settings as nested maps, lists and text, for binding to a class. */
  public Map<String, Object> nested() {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (String name : names()) {
      Object value = tree.get(path(name));
      boolean bracketed = value instanceof String && Lists.isBracketed((String) value);
      fields.put(name, value == null ? at(name).nested() : bracketed ? list(name) : value);
    }
    return fields;
  }

  /** Returns a text that is equal for equal settings, however their keys are spelled. */
  public String canonical() {
    Map<String, String> folded = new LinkedHashMap<>();
    map("")
        .forEach(
            (key, value) ->
                folded.put(
                    Tree.fold(key), key.equalsIgnoreCase("type") ? Tree.fold(value) : value));
    folded.values().removeIf(String::isEmpty);
    return folded.toString();
  }

  /** Returns a redactor that knows the passwords, keys and tokens anywhere in the settings. */
  public Redactor redactor() {
    return Redactor.PATTERNS.knowingSecretsOf(whole().map(""));
  }

  /** Returns a key as it is spelled in Spark conf. */
  public String name(String key) {
    return fullName(path(key));
  }

  /** Words a complaint that names the key, its value unless secret, and what was expected. */
  public String complaint(String key, String expected) {
    String value =
        text(key)
            .map(
                t ->
                    Redactor.namesCredential(path(key))
                        ? "invalid"
                        : "'" + redactor().mask(t) + "'")
            .orElse("missing");
    return name(key) + " is " + value + ", expected " + expected;
  }

  static String fullName(String path) {
    return (Tree.fold(path).startsWith("emberline.") ? "spark." : "spark.openlineage.") + path;
  }

  <T> T parse(String key, String fallback, String expected, Function<String, T> parser) {
    try {
      return parser.apply(text(key).orElse(fallback));
    } catch (RuntimeException badValue) {
      if (warnedKeys.add(Tree.fold(path(key)))) {
        LOG.warn("{}; using {}", complaint(key, expected), fallback);
      }
      return parser.apply(fallback);
    }
  }

  private String path(String key) {
    return prefix.isEmpty() || key.isEmpty() ? prefix + key : prefix + "." + key;
  }

  private static String asText(Object value) {
    return value instanceof List ? String.join(";", Lists.items(value)) : value.toString();
  }
}
