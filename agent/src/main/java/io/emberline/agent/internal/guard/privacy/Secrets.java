package io.emberline.agent.internal.guard.privacy;

import io.emberline.facets.internal.BoundedMap;
import io.emberline.facets.internal.Masking;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The credentials and keys of one application. The listener's thread learns; any thread masks. */
public final class Secrets implements Masking {
  private static final int MAX_LEARNT = 1_000;
  private static final int MAX_LENGTH = 16_384;

  /** A shorter part of a key is masked in its call only, since it may be any word. */
  private static final int MIN_KEY_PART = 8;

  private static final List<String> SPARK_PATTERNS =
      List.of("spark.sql.redaction.string.regex", "spark.redaction.string.regex");

  /** The fields of facets that hold sentences even when they are one word long. */
  private static final Set<String> SENTENCES = Set.of("message", "description", "jobDescription");

  private final Redactor configured;
  private final Map<String, Boolean> learnt = new BoundedMap<>(MAX_LEARNT);
  private final List<Supplier<List<Map<String, String>>>> followed = new ArrayList<>();
  private Map<String, String> lastSettings = Map.of();
  private volatile Redactor redactor;
  private volatile @Nullable Pattern sparkPattern;

  /**
   * @param context the settings that the application began with, whose secrets are never forgotten
   */
  public Secrets(Settings settings, Map<String, String> context) {
    configured = settings.redactor().knowingSecretsOf(context).knowing(declaredIn(context));
    redactor = configured;
    learnSparkPattern(context);
  }

  /**
   * Returns the settings that the user has told Spark to redact, beyond those that it does anyway.
   */
  private static List<String> declaredIn(Map<String, String> context) {
    List<String> values = new ArrayList<>();
    String regex = context.get("spark.redaction.regex");
    if (regex != null) {
      Predicate<String> isDeclared = Pattern.compile(regex).asPredicate();
      context.forEach(
          (key, value) -> {
            if (isDeclared.test(key) && !key.matches("(?i).*(?:secret|password|token).*")) {
              values.add(value);
            }
          });
    }
    return values;
  }

  /** Learns the credentials among settings or options. */
  public void learn(Map<String, String> settings) {
    if (!settings.isEmpty()) {
      add(Redactor.secretsOf(settings));
    }
  }

  /** Learns from a session's settings, which are mostly those of the statement before. */
  public void learnSession(Map<String, String> settings) {
    if (!settings.isEmpty() && !settings.equals(lastSettings)) {
      lastSettings = settings;
      learn(settings);
      learnSparkPattern(settings);
    }
  }

  /** Learns a cipher's keys, or the literals that they are made of. */
  public void learnKeys(Collection<String> keys) {
    List<String> telling = new ArrayList<>(keys);
    telling.removeIf(key -> key.length() < MIN_KEY_PART);
    add(telling);
  }

  /** Names settings that can change without an event, for {@link #catchUp} to read. */
  public void follow(Supplier<List<Map<String, String>>> settings) {
    followed.add(settings);
  }

  /** Reads those settings again, as is worth the time before an error is sent. */
  public void catchUp() {
    followed.forEach(settings -> settings.get().forEach(this::learn));
  }

  @Override
  public String name(String name) {
    return redactor.maskName(name);
  }

  @Override
  public String sql(String sql) {
    return bySparkPattern(redactor.maskSql(sql));
  }

  @Override
  public String text(String key, String text) {
    if (key.equals("runId")) {
      return text;
    } else if (key.equals("query")) {
      return sql(text);
    } else if (key.equals("name") || key.equals("namespace")) {
      return name(text);
    } else if (Redactor.namesCredential(key)) {
      return Redactor.MASK;
    }
    return SENTENCES.contains(key) || text.indexOf(' ') >= 0 ? message(text) : value(text);
  }

  /** Masks free text. */
  public String message(String text) {
    return bySparkPattern(redactor.mask(text));
  }

  /** Masks the text of an error, and the values of rows that it quotes. */
  public String error(String text) {
    return message(RowValues.quotedIn(text).mask(text));
  }

  /** Masks an address or another single value. */
  public String value(String text) {
    return redactor.maskValue(text);
  }

  private void add(List<String> values) {
    boolean isAnyNew = false;
    for (String value : values) {
      isAnyNew |= value.length() <= MAX_LENGTH && learnt.put(value, true) == null;
    }
    if (isAnyNew) {
      redactor = configured.knowing(learnt.keySet());
    }
  }

  /** Spark has checked the pattern's syntax. */
  private void learnSparkPattern(Map<String, String> settings) {
    for (String key : SPARK_PATTERNS) {
      String regex = settings.get(key);
      if (regex != null && !regex.isEmpty()) {
        sparkPattern = Pattern.compile(regex);
        return;
      }
    }
  }

  private String bySparkPattern(String text) {
    Pattern pattern = sparkPattern;
    return pattern == null ? text : pattern.matcher(text).replaceAll(Redactor.MASK);
  }
}
