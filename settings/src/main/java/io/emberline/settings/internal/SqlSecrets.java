package io.emberline.settings.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Finds the literals of a statement that are credentials: by their option, column or call. */
final class SqlSecrets {
  private final String sql;
  private final UnaryOperator<String> replacement;
  private final UnaryOperator<String> freeText;
  private final StringBuilder kept = new StringBuilder();
  private final Deque<Bracket> brackets = new ArrayDeque<>();
  private int keyArguments;

  /** The last word or literal, unless something other than an equals sign has followed it. */
  private String name = "";

  private String nameBefore = "";
  private boolean isNameQuoted;

  private static final class Bracket {
    final String function;
    int argument;

    Bracket(String function) {
      this.function = function;
    }

    boolean isAtKey() {
      return CipherCalls.isSecretArgument(function, argument);
    }

    boolean holdsOptions() {
      return function.equals("options") || function.endsWith("properties") || isMap();
    }

    boolean isMap() {
      return function.equals("map");
    }
  }

  private SqlSecrets(
      String sql, UnaryOperator<String> replacement, UnaryOperator<String> freeText) {
    this.sql = sql;
    this.replacement = replacement;
    this.freeText = freeText;
  }

  /**
   * @param freeText is given every other literal, and the comments
   */
  static String replace(
      String sql, UnaryOperator<String> replacement, UnaryOperator<String> freeText) {
    SqlSecrets scan = new SqlSecrets(sql, replacement, freeText);
    for (int at = 0; at < sql.length(); ) {
      at = scan.token(at);
    }
    return scan.kept.toString();
  }

  /** Copies one token, and returns its end. */
  private int token(int at) {
    char c = sql.charAt(at);
    if (c == '\'' || c == '"' || c == '`') {
      return quoted(at);
    } else if (sql.startsWith("--", at) || sql.startsWith("/*", at)) {
      int found = sql.indexOf(c == '-' ? "\n" : "*/", at + 2);
      int end = found < 0 ? sql.length() : found;
      kept.append(sql, at, at + 2).append(freeText.apply(sql.substring(at + 2, end)));
      return end;
    } else if (Character.isLetterOrDigit(c) || c == '_') {
      return word(at);
    }
    sign(c);
    kept.append(c);
    return at + 1;
  }

  private int word(int at) {
    int end = at;
    while (end < sql.length()
        && CredentialShapes.isNamePart(sql.charAt(end))
        && !sql.startsWith("--", end)) {
      end++;
    }
    String word = sql.substring(at, end);
    boolean isPrefix = end == at + 1 && sql.startsWith("'", end); // as in X'1F' and r'\d'
    boolean isSecretOption = !isPrefix && isInOptions() && SecretNames.holdsCredential(name, word);
    kept.append(isSecretOption ? replacement.apply(word) : word);
    if (!isPrefix) {
      named(isSecretOption ? "" : word, false);
    }
    return end;
  }

  private int quoted(int at) {
    char quote = sql.charAt(at);
    boolean isRaw = quote == '`' || (at > 0 && isRawPrefix(at - 1));
    int end = at + 1;
    while (end < sql.length()) {
      char c = sql.charAt(end);
      boolean isDoubled = c == quote && end + 1 < sql.length() && sql.charAt(end + 1) == quote;
      if (c == quote && !isDoubled) {
        break;
      }
      end += isDoubled || (c == '\\' && !isRaw) ? 2 : 1;
    }
    end = Math.min(end, sql.length());
    String text = sql.substring(at + 1, end);
    kept.append(quote);
    if (quote == '`') {
      kept.append(CredentialShapes.replace(CipherCalls.replace(text, replacement), replacement));
      named(text, isInOptions());
    } else if (!text.isEmpty() && isSecret(text)) {
      kept.append(replacement.apply(text));
      named("", false);
    } else {
      kept.append(freeText.apply(text));
      named(text, true);
    }
    if (end < sql.length()) {
      kept.append(quote);
    }
    return end + 1;
  }

  private boolean isRawPrefix(int at) {
    return Character.toLowerCase(sql.charAt(at)) == 'r'
        && (at == 0 || !CredentialShapes.isNamePart(sql.charAt(at - 1)));
  }

  private boolean isSecret(String literal) {
    if (keyArguments > 0 || (nameBefore.equalsIgnoreCase("identified") && !name.isEmpty())) {
      return true;
    }
    return isInOptions()
        ? SecretNames.holdsCredential(name, literal)
        : SecretNames.namesColumnOfCredentials(name);
  }

  private boolean isInOptions() {
    return !brackets.isEmpty() && brackets.getFirst().holdsOptions();
  }

  private void sign(char c) {
    Bracket open = brackets.peek();
    boolean keepsName = Character.isWhitespace(c) || "=<>!".indexOf(c) >= 0;
    if (c == '(') {
      brackets.push(new Bracket(name.toLowerCase(Locale.ROOT)));
    } else if (open != null && (c == ')' || c == ',')) {
      keyArguments -= open.isAtKey() ? 1 : 0;
      if (c == ')') {
        brackets.pop();
      } else {
        keepsName = open.isMap() && isNameQuoted && open.argument % 2 == 0;
        open.argument++;
        keyArguments += open.isAtKey() ? 1 : 0;
      }
    }
    if (!keepsName) {
      named("", false);
    }
  }

  private void named(String next, boolean isQuoted) {
    nameBefore = name;
    name = next;
    isNameQuoted = isQuoted;
  }
}
