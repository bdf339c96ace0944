package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one place that knows what a credential looks like, in keys, URLs, SQL and messages. */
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
          "authorization",
          "cookie",
          "signature",
          "jaas.config",
          "user.info");

  /** Words that make a secret of a following "key", as in apiKey or access.key. */
  private static final String KINDS_OF_KEY =
      "(?:api|access|private|account|subscription|functions|keystore)[._-]?key";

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
      if (value.length() >= MIN_SECRET_LENGTH && !isFlag(value)) {
        all.add(value);
      }
    }
    List<String> longestFirst = new ArrayList<>(all);
    longestFirst.sort(Comparator.comparingInt(String::length).reversed());
    return new Redactor(longestFirst);
  }

  /** Returns a redactor that also masks the credentials among these settings or options. */
  public Redactor knowingSecretsOf(Map<String, String> settings) {
    List<String> found = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String value = setting.getValue();
      if (namesCredential(setting.getKey())) {
        found.add(value);
        found.add(value.replaceFirst("(?i)^(?:Bearer|Basic|Token)\\s+", ""));
      }
      if (mayHoldCredential(value)) {
        for (Matcher part = Shapes.INSIDE_A_VALUE.matcher(value); part.find(); ) {
          for (int group = 1; group <= part.groupCount(); group++) {
            if (part.group(group) != null) {
              found.add(part.group(group));
              found.add(LegacyUrl.decode(part.group(group)));
            }
          }
        }
      }
    }
    return knowing(found);
  }

  private static boolean isFlag(String value) {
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
    return lower.contains("key") && Shapes.KIND_OF_KEY.matcher(lower).find();
  }

  /**
   * Stricter than {@link #isSecretKey}, for a value that is to be masked wherever it stands: the
   * key must end like a credential, since others name classes, files and endpoints.
   */
  public static boolean namesCredential(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    if (!isSecretKey(lower)) {
      return (lower.contains("headers.") || lower.contains("params."))
          && lower.matches(".*(?:headers|url_?params)\\.(?:.*auth|key|sig)");
    }
    String last = lower.substring(lower.lastIndexOf('.') + 1);
    return lower.contains("account.key.")
        || List.of("key", "config", "info").contains(last)
        || (isSecretKey(last) && !last.matches(".*(?:endpoint|fields?|buffer|ur[il]|path|file)"));
  }

  /**
   * Drops the query and {@code user:password@}, or a web address's {@code token@}. Azure's {@code
   * container@} stays.
   */
  public static String withoutCredentials(String url) {
    int start = url.indexOf("://") + 3;
    if (start < 3) {
      return url;
    }
    int at = url.lastIndexOf('@');
    String before = at < start ? "" : url.substring(start, at);
    // A password may hold any character, so only a host and a port before a path rule it out.
    boolean isUser =
        !before.isEmpty()
            && !before.matches("[^/?:]*(?::\\d+)?[/?].*")
            && (before.contains(":") || url.regionMatches(true, 0, "http", 0, 4));
    String bare = isUser ? url.substring(0, start) + url.substring(at + 1) : url;
    return bare.contains("?") ? bare.substring(0, bare.indexOf('?')) : bare;
  }

  /** Returns the text with {@link #MASK} in place of each credential. */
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
    private static final String WORD =
        "(?:" + String.join("|", SECRET_WORDS).replace(".", "\\.") + "|" + KINDS_OF_KEY + ")";
    private static final String KEY = WORD + "[\\w.-]{0,100}+";
    private static final String QUOTED =
        "(?:'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")";

    /** Spark cuts a long description wherever its limit falls. */
    private static final String QUOTED_OR_CUT = "(?:" + QUOTED + "|['\"][^'\"\\s]++\\z)";

    private static final Pattern KIND_OF_KEY = Pattern.compile(KINDS_OF_KEY);

    /** Each group is a credential: an assigned value, or the user's part of a URL. */
    private static final Pattern INSIDE_A_VALUE =
        Pattern.compile(
            "(?i)"
                + WORD
                + "s?\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^\\s&;\"']+))"
                + "|(?:://|^(?!\\w+://))[^/:@\\s]*:(\\S{1,256})@|https?://([^/:@\\s]+)@");

    private static final List<Pattern> QUOTED_VALUES =
        compile(
            // password 'x', "password": "x", password = 'x'
            "(" + KEY + "(?:['\"`]?\\s*+(?:=>|->|[=:])\\s*+|['\"`]?\\s++))" + QUOTED_OR_CUT,
            // option("password", "x") in a notebook's code, which Databricks makes the description
            "((?:set|option|config|put)\\w{0,20}+\\(\\s*+['\"][\\w.-]{0,200}?"
                + KEY
                + "['\"]\\s*+,\\s*+)"
                + QUOTED_OR_CUT,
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
