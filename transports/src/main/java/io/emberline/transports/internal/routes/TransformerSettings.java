package io.emberline.transports.internal.routes;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.log.BadSetting;
import java.util.Locale;

/** Finds the slips in settings after which events would pass by a transformer, or its options. */
final class TransformerSettings {
  private static final String CLASS = "transformerclass";
  private static final String KEYS =
      "type|name|" + CLASS + "|transformerproperties\\..+|transport\\..+";

  private TransformerSettings() {}

  /** Says whether a transport, however broken, may have been meant to hold a transformer. */
  static boolean appearIn(Settings transport) {
    // JSON that does not parse is the text of the block that it stands for.
    return fold(transport.text("").orElse("")).contains(CLASS)
        || transport.map("").entrySet().stream()
            .anyMatch(
                setting -> {
                  String key = fold(setting.getKey());
                  String value = fold(setting.getValue());
                  return key.contains("transf")
                      || value.contains(CLASS)
                      || (key.endsWith("type") && value.startsWith("tran"));
                });
  }

  /** Refuses an unknown key in a transform: it may be the property that says what to hide. */
  static void requireKnown(Settings transform) {
    for (String key : transform.map("").keySet()) {
      if (!fold(key).matches(KEYS)) {
        throw new BadSetting(
            transform.name(key)
                + " is no setting of a transform, expected transformerClass,"
                + " transformerProperties.<name> or transport.<option>");
      }
    }
  }

  /** Refuses a transformer that nothing would read, as it is not below the given part. */
  static void requireNoneBeside(Settings block, String part) {
    for (String key : block.map("").keySet()) {
      if (fold(key).endsWith(CLASS) && !fold(key).startsWith(part + ".")) {
        throw new BadSetting(block.name(key) + " is outside a transport of the type 'transform'");
      }
    }
  }

  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }
}
