package io.emberline.agent.internal.stores.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL split into its credentials and the rest, in the syntax of any common driver. */
final class JdbcUrl {
  /** A property's value ends where the kind of list that it stands in goes on. */
  private static final Pattern PROPERTY =
      Pattern.compile(
          "[?&]([\\w.-]++)=([^&]*+)"
              + "|[;:]\\s*+([\\w.-]++)\\s*+=(\\{(?:[^}]|}})*+}|[^;]*+)"
              + "|[/,(]([\\w.-]++)=('[^']*+'|[^,)]*+)");

  private static final Pattern USER_INFO =
      Pattern.compile("(?i)^jdbc:oracle:\\w++:([^/@]*+/(.*)(?=@))|://([^/:@;?]*+:([^?;]*)@)");

  private static final String PLACEHOLDER = "x";

  /** The URL without its secrets. */
  final String bare;

  final List<String> secrets = new ArrayList<>();

  JdbcUrl(String url, Predicate<String> isSecret) {
    String cleaned = withoutUserInfo(withoutSecretProperties(url, isSecret));
    // Db2's properties would pass for a part of the database's name.
    bare = cleaned.startsWith("jdbc:db2:") ? cleaned.replaceFirst(":\\w+=.*", "") : cleaned;
  }

  private String withoutSecretProperties(String url, Predicate<String> isSecret) {
    StringBuilder kept = new StringBuilder();
    Matcher property = PROPERTY.matcher(url);
    int copied = 0;
    int searched = 0;
    while (property.find(searched)) {
      int key = property.group(1) != null ? 1 : property.group(3) != null ? 3 : 5;
      if (isSecret.test(property.group(key))) {
        secrets.add(property.group(key + 1));
        // Other kinds of list would break without the property, and never reach a name.
        boolean isRemovable = url.charAt(property.start()) == ';';
        kept.append(url, copied, isRemovable ? property.start() : property.start(key + 1));
        kept.append(isRemovable ? "" : PLACEHOLDER);
        copied = property.end();
        searched = copied;
      } else {
        searched = property.start(key + 1);
      }
    }
    return kept.append(url, copied, url.length()).toString();
  }

  private String withoutUserInfo(String url) {
    Matcher user = USER_INFO.matcher(url);
    if (!user.find()) {
      return url;
    }
    int whole = user.group(1) != null ? 1 : 3;
    secrets.add(user.group(whole + 1));
    return url.substring(0, user.start(whole)) + url.substring(user.end(whole));
  }
}
