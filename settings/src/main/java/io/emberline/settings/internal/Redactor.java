package io.emberline.settings.internal;

import io.emberline.settings.internal.KnownSecrets.Rarity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Masks credentials, by their value and by their place, as boldly as each kind of text allows. */
public final class Redactor {
  public static final String MASK = "***";

  /** Masks what looks like a credential, knowing none by value. */
  public static final Redactor PATTERNS = new Redactor(new KnownSecrets(List.of()));

  private final KnownSecrets known;

  private Redactor(KnownSecrets known) {
    this.known = known;
  }

  /** Returns a redactor that also masks these values. */
  public Redactor knowing(Collection<String> values) {
    return values.isEmpty() ? this : new Redactor(known.with(values));
  }

  /** Returns a redactor that also masks the credentials among these settings or options. */
  public Redactor knowingSecretsOf(Map<String, String> settings) {
    return knowing(secretsOf(settings));
  }

  /** Returns the credentials among these settings or options, and those inside their values. */
  public static List<String> secretsOf(Map<String, String> settings) {
    List<String> found = new ArrayList<>();
    UnaryOperator<String> collect = collectingInto(found);
    settings.forEach(
        (key, value) -> {
          if (SecretNames.holdsCredential(key, value)) {
            found.add(value);
            found.add(value.strip().replaceFirst("(?i)^(?:Bearer|Basic|Token)\\s+", ""));
          }
          if (SecretNames.holdsSql(key)) {
            SqlSecrets.replace(value, collect, text -> CredentialShapes.replace(text, collect));
          } else {
            CredentialShapes.replace(value, collect);
            CredentialShapes.replaceLogin(value, collect);
          }
        });
    for (String secret : List.copyOf(found)) {
      if (secret.indexOf('%') >= 0) {
        found.add(LegacyUrl.decode(secret));
      }
    }
    return found;
  }

  /** Returns the keys in the calls of ciphers that a plan's text or a message shows. */
  public static List<String> cipherKeysIn(String text) {
    List<String> arguments = new ArrayList<>();
    CipherCalls.replace(text, collectingInto(arguments));
    arguments.replaceAll(CipherCalls::innermost);
    return arguments;
  }

  private static String hide(@SuppressWarnings("unused") String secret) {
    return MASK;
  }

  private static UnaryOperator<String> collectingInto(List<String> found) {
    return secret -> {
      found.add(secret);
      return MASK;
    };
  }

  /** Whether an option or setting of this name may hold a credential. */
  public static boolean isSecretKey(String key) {
    return SecretNames.mentionsCredential(key);
  }

  /**
   * Stricter than {@link #isSecretKey}, for a value that is to be masked wherever it stands: the
   * key must end like a credential, since others name classes, files and endpoints.
   */
  public static boolean namesCredential(String key) {
    return SecretNames.namesCredential(key);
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

  /** Returns free text, such as a message, with {@link #MASK} in place of each credential. */
  public String mask(String text) {
    return mask(text, Rarity.WORD);
  }

  /** For a setting's value or an address, which a password that is a plain word must not garble. */
  public String maskValue(String text) {
    return mask(text, Rarity.MIXED);
  }

  /** Masks only inside literals and comments, but for what can be nothing but a credential. */
  public String maskSql(String sql) {
    if (!CredentialShapes.mayBeIn(sql) && !CipherCalls.mayBeIn(sql) && !known.isAnyIn(sql)) {
      return sql;
    }
    return known.mask(SqlSecrets.replace(sql, Redactor::hide, this::mask), Rarity.UNIQUE);
  }

  /** For the name of a job, dataset or column. Spark makes some of those from expressions. */
  public String maskName(String name) {
    return name.indexOf('(') < 0
        ? known.mask(name, Rarity.UNIQUE)
        : CipherCalls.replace(known.mask(name, Rarity.MIXED), Redactor::hide);
  }

  private String mask(String text, Rarity least) {
    return CredentialShapes.replace(
        CipherCalls.replace(known.mask(text, least), Redactor::hide), Redactor::hide);
  }
}
