package io.emberline.transports.internal.log;

import io.emberline.settings.internal.Key;
import io.emberline.settings.internal.Settings;
import java.util.Optional;

/** Says that a destination cannot be set up, in words that are fit for the log. */
public final class BadSetting extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadSetting(Settings settings, String key, String expected) {
    super(settings.complaint(key, expected));
  }

  public BadSetting(String complaint) {
    super(complaint);
  }

  /** Returns a value that a destination cannot do without. */
  public static String require(Settings settings, Key<Optional<String>> key, String expected) {
    return settings.get(key).orElseThrow(() -> new BadSetting(settings, key.name(), expected));
  }

  /** Words a failure and its causes on one line. */
  public static String explain(Throwable failure) {
    if (failure instanceof BadSetting) {
      return String.valueOf(failure.getMessage());
    }
    StringBuilder text = new StringBuilder(failure.toString());
    Throwable cause = failure.getCause();
    for (int depth = 0; cause != null && depth < 4; depth++, cause = cause.getCause()) {
      if (text.indexOf(cause.toString()) < 0) {
        text.append(", caused by ").append(cause);
      }
    }
    return text.toString().replaceAll("\\s+", " ");
  }
}
