package io.emberline.facets.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Masks credentials in free text: SQL, URLs, options and error messages. */
public final class Redactor {
  public static final String MASK = "***";

  /** Masks what looks like a credential, knowing none by value. */
  public static final Redactor PATTERNS = new Redactor(List.of());

  /** Shorter values would match inside ordinary words. */
  private static final int MIN_SECRET_LENGTH = 4;

  private static final List<String> SECRET_WORDS =
      List.of(
          "password",
          "passwd",
          "pwd",
          "passphrase",
          "secret",
          "token",
          "credential",
          "apikey",
          "api_key",
          "api-key",
          "api.key",
          "accesskey",
          "access_key",
          "access-key",
          "access.key",
          "accountkey",
          "account.key",
          "privatekey",
          "private_key",
          "private-key",
          "private.key",
          "authorization",
          "jaas.config",
          "signature",
          "user.info");

  private final List<String> secrets;

  private Redactor(List<String> secrets) {
    this.secrets = secrets;
  }

  /** Returns a redactor that also masks these values, wherever they stand. */
  public Redactor knowing(Collection<String> values) {
    if (values.isEmpty()) {
      return this;
    }
    Set<String> all = new LinkedHashSet<>(secrets);
    for (String value : values) {
      if (value.length() >= MIN_SECRET_LENGTH && !isFlagOrCount(value)) {
        all.add(value);
      }
    }
    List<String> longestFirst = new ArrayList<>(all);
    longestFirst.sort(Comparator.comparingInt(String::length).reversed());
    return new Redactor(longestFirst);
  }

  private static boolean isFlagOrCount(String value) {
    return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false");
  }

  /** Whether an option or setting of this name holds a credential. */
  public static boolean isSecretKey(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    for (String word : SECRET_WORDS) {
      if (lower.contains(word)) {
        return true;
      }
    }
    return false;
  }

  public String mask(String text) {
    String masked = text;
    for (String secret : secrets) {
      masked = masked.replace(secret, MASK);
    }
    return mayHoldCredential(masked) ? Shapes.mask(masked) : masked;
  }

  private static boolean mayHoldCredential(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return isSecretKey(lower)
        || lower.contains("@")
        || lower.contains("bearer ")
        || lower.contains("sig=")
        || lower.contains("identified")
        || lower.contains("crypt");
  }

  /** Compiled only when some text needs it. Every repetition is possessive or bounded. */
  private static final class Shapes {
    private static final String KEY =
        "(?:" + String.join("|", SECRET_WORDS).replace(".", "\\.") + ")[\\w.-]{0,100}+";
    private static final String QUOTED =
        "(?:'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")";

    private static final List<Pattern> QUOTED_VALUES =
        compile(
            // password 'x', "password": "x", password = 'x'
            "(" + KEY + "(?:['\"`]?\\s*+(?:=>|->|[=:])\\s*+|['\"`]?\\s++))" + QUOTED,
            "(identified\\s++by\\s++)" + QUOTED,
            "(aes_(?:en|de)crypt\\s*+\\((?:[^(),]++|\\([^()]*+\\))*+,\\s*+)" + QUOTED);

    private static final List<Pattern> BARE_VALUES =
        compile(
            "(\\bbearer )[\\w.~+/=-]{8,}+",
            "(authorization['\"]?\\s*+[=:]\\s*+basic )\\S++",
            // password=x and password={x;y} in a URL or a list of options
            "((?:" + KEY + "|\\bsig)=)(?:\\{[^}]*+}|[^\\s&;,'\")]++)",
            "(" + KEY + " -> )[^\\s,)'\"]++",
            "((?:password|passwd|secret|api[_-]?key): )(?!['\"])[^\\s,)]++",
            "(://[^\\s/:@'\"]*+:)[^\\s/'\"]{1,256}(?=@)",
            "(jdbc:oracle:\\w++:[^\\s/@:]++/)\\S{1,256}(?=@)");

    private static List<Pattern> compile(String... shapes) {
      List<Pattern> patterns = new ArrayList<>();
      for (String shape : shapes) {
        patterns.add(Pattern.compile(shape, Pattern.CASE_INSENSITIVE | Pattern.DOTALL));
      }
      return patterns;
    }

    static String mask(String text) {
      String masked = text;
      for (Pattern pattern : BARE_VALUES) {
        masked = pattern.matcher(masked).replaceAll("$1" + MASK);
      }
      for (Pattern pattern : QUOTED_VALUES) {
        masked = pattern.matcher(masked).replaceAll("$1'" + MASK + "'");
      }
      return masked;
    }
  }
}
