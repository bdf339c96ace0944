package io.emberline.transports.settings;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the passwords, keys and tokens among the settings. */
final class Secrets {
  private static final String NAME =
      "(?:password|passwd|pwd|passphrase|secret|token|credentials?|authorization|cookie|signature"
          + "|(?:api|access|secret|private|account|subscription|functions|keystore)[._-]?key)";
  private static final Pattern KEY =
      Pattern.compile(
          ".*(?:"
              + NAME
              + "|jaas\\.config|user\\.info|(?:headers|urlparams)\\.(?:.*auth|key|sig))");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?i)" + NAME + "\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^\\s&;\"']+))");
  private static final Pattern USER_INFO =
      Pattern.compile("(?:://|^(?!\\w+://))[^/:@\\s]*:(\\S+)@|(?i)https?://([^/:@\\s]+)@");
  private static final Pattern SCHEME = Pattern.compile("(?i)(?:Bearer|Basic|Token)\\s+(.+)");

  private Secrets() {}

  static boolean isSecret(String key) {
    return KEY.matcher(Tree.fold(key)).matches();
  }

  static Set<String> in(Tree tree) {
    Set<String> secrets = new HashSet<>();
    for (Tree.Leaf leaf : tree.leaves()) {
      String value = leaf.value.toString();
      if (isSecret(leaf.key)) {
        secrets.add(value);
        collect(SCHEME.matcher(value), secrets);
      }
      collect(ASSIGNMENT.matcher(value), secrets);
      collect(USER_INFO.matcher(value), secrets);
    }
    return Set.copyOf(secrets);
  }

  private static void collect(Matcher found, Set<String> secrets) {
    while (found.find()) {
      for (int group = 1; group <= found.groupCount(); group++) {
        if (found.group(group) != null) {
          secrets.add(found.group(group));
          secrets.add(LegacyUrl.decode(found.group(group)));
        }
      }
    }
  }
}
