package io.emberline.agent.internal.input.log;

import io.emberline.settings.internal.Settings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What the driver tells each task: the settings that shape events, and which logs are wanted. */
final class ReplayOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  /** These concern the driver alone, or would describe the replay and not the application. */
  private static final Pattern NOT_PASSED_ON =
      Pattern.compile(
          "(?i)(?:transport|emberline\\.spool)\\..*"
              + "|application_?RunId|facets\\.custom_?environment_?variables");

  /** A log may say what its jobs are called, but never where events go or which classes load. */
  private static final Pattern TAKEN_FROM_LOG =
      Pattern.compile(
          "(?i)spark\\.emberline\\.names|spark\\.openlineage\\.(?:namespace|appName|context"
              + "|(?:rootP|p)arent(?:JobName|JobNamespace|RunId)|(?:job|run)\\.tags"
              + "|job\\.owners\\..+|jobName\\.appendDatasetName|dataset\\.removePath\\.pattern)");

  final long sinceMillis;
  private final TreeMap<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Takes the driver's settings as they were merged there, from its file and variables too. */
  ReplayOptions(Settings settings, long sinceMillis) {
    this.sinceMillis = sinceMillis;
    settings
        .map("")
        .forEach(
            (key, value) -> {
              if (!NOT_PASSED_ON.matcher(key).matches()) {
                given.put(settings.name(key), value);
              }
            });
  }

  /** Returns the replay's settings, over the names that the application itself had set. */
  Settings settingsFor(Map<String, String> logged) {
    Map<String, String> merged = new LinkedHashMap<>(notOverridden(logged));
    merged.keySet().removeIf(key -> !TAKEN_FROM_LOG.matcher(key).matches());
    merged.putAll(given);
    return Settings.load(merged, Map.of());
  }

  Map<String, String> notOverridden(Map<String, String> logged) {
    Map<String, String> left = new HashMap<>(logged);
    left.keySet().removeIf(given::containsKey);
    return left;
  }
}
