package io.emberline.settings.internal;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the name of a setting, option or parameter whether it holds a credential. */
final class SecretNames {
  /** Every such name has one of these in it, so other text needs no closer look. */
  static final List<String> HINTS =
      List.of(
          "pass",
          "pw",
          "secret",
          "token",
          "credential",
          "auth",
          "cookie",
          "sig",
          "key",
          "jaas",
          "user.info",
          "jwt");

  private static final int MIN_RANDOM_LENGTH = 12;

  private SecretNames() {}

  static boolean hasHint(String lowerCase) {
    for (String hint : HINTS) {
      if (lowerCase.contains(hint)) {
        return true;
      }
    }
    return false;
  }

  static boolean mentionsCredential(String name) {
    return hasHint(lower(name)) && Patterns.MENTION.matcher(spelledOut(name)).find();
  }

  static boolean namesCredential(String name) {
    if (!hasHint(lower(name))) {
      return false;
    }
    String words = spelledOut(name);
    if (words.contains("account.key.")) {
      return !words.contains(".provider");
    }
    String last = words.substring(words.lastIndexOf('.') + 1);
    return Patterns.ENDING.matcher(words).find()
        || ((Patterns.MENTION.matcher(last).find() || words.contains("password."))
            && !Patterns.DESCRIPTION.matcher(last).find());
  }

  /** Any other key counts if its value looks drawn at random, and so is no column's name. */
  static boolean holdsCredential(String name, String value) {
    return namesCredential(name)
        || (lower(name).endsWith("key")
            && looksRandom(value)
            && !Patterns.KEY_OF_DATA.matcher(spelledOut(name)).find());
  }

  /** A column such as {@code client_key} or {@code pass} is as likely to hold ordinary data. */
  static boolean namesColumnOfCredentials(String name) {
    String words = spelledOut(name);
    return namesCredential(name)
        && Patterns.COLUMN.matcher(words).find()
        && !Patterns.FLAG.matcher(words).find();
  }

  static boolean holdsSql(String option) {
    String name = lower(option);
    return name.endsWith("query")
        || name.endsWith("description")
        || name.equals("dbtable")
        || name.equals("replacewhere");
  }

  private static boolean looksRandom(String value) {
    return value.length() >= MIN_RANDOM_LENGTH
        && Patterns.RANDOM.matcher(value).matches()
        && !Patterns.COLUMN_NAME.matcher(value).matches()
        && !(value.contains("/") && Patterns.PATH.matcher(value).matches());
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Turns {@code sf.dbPass} and {@code sf.DB-PASS} into {@code sf.db_pass}. */
  private static String spelledOut(String name) {
    StringBuilder words = new StringBuilder(name.length() + 4);
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (i > 0 && Character.isUpperCase(c) && Character.isLowerCase(name.charAt(i - 1))) {
        words.append('_');
      }
      words.append(c == '-' ? '_' : Character.toLowerCase(c));
    }
    return words.toString();
  }

  /** Compiled only when some name needs them. */
  private static final class Patterns {
    private static final String WORD = "pass_?(?:word|wd|phrase|code)|pwd|secret|token|credential";
    private static final String SURE_KEY = "(?:api|access|private|(?:en|de)crypt(?:ion)?)[._]?key";
    private static final String OTHER_KEY =
        "(?:account|subscription|functions|key_?store|crypto|cipher|signing|master|licen[cs]e|client"
            + "|application|auth|hmac|shared|service|consumer|storage|session"
            + "|(?<![a-z])(?:aes|sse|app|sas|ssl|tls|ssh))[._]?key";
    private static final String SHORT_WORD = "(?<![a-z])(?:pass|pw|jwt)$";

    static final Pattern MENTION =
        Pattern.compile(
            String.join(
                "|",
                WORD,
                SURE_KEY,
                OTHER_KEY,
                SHORT_WORD,
                "authorization|cookie|signature|jaas\\.config|user\\.info"));

    static final Pattern ENDING =
        Pattern.compile(
            "(?:"
                + String.join(
                    "|",
                    SURE_KEY,
                    OTHER_KEY,
                    "(?:" + WORD + ")s?\\.(?:key|value|json)",
                    "(?:crypt|(?<![a-z])sse[._]).{0,100}key",
                    "jaas\\.config|user\\.info|encryption\\.key\\.list|(?:^|redis\\.)auth",
                    "(?:headers|url_?params)\\.(?:.{0,100}auth|key|sig)")
                + ")$");

    /** These say something about a credential, or only sound like one. */
    static final Pattern DESCRIPTION =
        Pattern.compile(
            "(?:endpoint|fields?|buffer|ur[il]|path|file|provider|class|impl|enabled|exception"
                + "|error|tokens|izer|pull_secrets|(?<![a-z])(?:region|project|arn|vault|bucket|prefix"
                + "|category|level|type|name|count|length|size|mode|method|scope"
                + "|dir|location|column|col|table|format|algorithm|policy|status|interval|timeout"
                + "|ttl|ms|secs|seconds|time|date|at|expiry|version|symbol|(?<!key_)id))$");

    static final Pattern COLUMN = Pattern.compile(WORD + "|" + SURE_KEY);
    static final Pattern FLAG = Pattern.compile("(?:^|\\.)(?:is|has)_");
    static final Pattern KEY_OF_DATA =
        Pattern.compile(
            "(?:partition|primary|sort|join|merge|record|object|input|output)[._]?key$");
    static final Pattern PATH = Pattern.compile("(?:[A-Za-z]*+\\d*+[/=_-]){1,40}+[A-Za-z]*+\\d*+");
    static final Pattern RANDOM = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[\\w+/=-]++");
    static final Pattern COLUMN_NAME =
        Pattern.compile("[A-Za-z]++\\d{0,4}+(?:_[A-Za-z]*+\\d{0,4}+){0,20}");
  }
}
