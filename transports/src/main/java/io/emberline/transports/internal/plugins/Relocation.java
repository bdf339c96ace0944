package io.emberline.transports.internal.plugins;

import io.openlineage.client.transports.Transport;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Maps the published names of openlineage-java and Jackson to those that they have in this jar.
 *
 * <p>The published names are joined at run time, since shading would rewrite a constant.
 */
final class Relocation {
  static final String LIBRARY = String.join("/", "io", "openlineage", "client", "");

  private static final String JACKSON = String.join("/", "com", "fasterxml", "jackson", "");

  /** Plug-ins built for openlineage-spark use its copy of Jackson. */
  private static final String SPARK_AGENT =
      String.join("/", "io", "openlineage", "spark", "shaded", "");

  private static final String OWN_NAME = Transport.class.getName().replace('.', '/');
  private static final String PREFIX = OWN_NAME.substring(0, OWN_NAME.indexOf(LIBRARY));

  private final Map<String, String> mapped = new ConcurrentHashMap<>();

  static boolean isShaded() {
    return !PREFIX.isEmpty();
  }

  /** Maps a name with slashes. What this jar lacks keeps its name, and comes from the user. */
  String map(String name) {
    String published = name.startsWith(SPARK_AGENT) ? name.substring(SPARK_AGENT.length()) : name;
    if (!published.startsWith(LIBRARY) && !published.startsWith(JACKSON)) {
      return name;
    }
    String own = PREFIX + published;
    return mapped.computeIfAbsent(
        name, n -> Transport.class.getResource("/" + own + ".class") == null ? name : own);
  }

  static boolean isRelocated(String className) {
    return className.replace('.', '/').startsWith(PREFIX);
  }
}
