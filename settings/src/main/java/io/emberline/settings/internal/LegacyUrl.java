package io.emberline.settings.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Unpacks {@code /api/v1/namespaces/<ns>/jobs/<job>/runs/<id>?api_key=&app_name=}. */
final class LegacyUrl {
  private static final Pattern URL = Pattern.compile("(\\w+://[^/?#]+)([^?#]*)(?:\\?([^#]*))?");
  private static final Pattern PATH =
      Pattern.compile(
          "(.*?)(/api/v\\d+)(?:/namespaces/([^/]+)(?:/jobs/([^/]+)(?:/runs/([^/]+))?)?)?/?");

  private LegacyUrl() {}

  static void expand(String url, Tree tree) {
    Matcher parts = URL.matcher(url);
    // A password with a "?" in it would be cut in two, and its first half no longer be masked.
    if (!parts.matches() || url.matches("\\w+://[^/@]*\\?[^/=]*@.*")) {
      return;
    }
    String path = parts.group(2);
    String endpoint = tree.text("transport.endpoint");
    Matcher legacy = PATH.matcher(path);
    if (legacy.matches() && (endpoint == null || legacy.group(3) != null)) {
      path = legacy.group(1);
      endpoint = endpoint == null ? legacy.group(2) + "/lineage" : endpoint;
      tree.put("namespace", segment(legacy.group(3)));
      tree.put("parentJobName", segment(legacy.group(4)));
      tree.put("parentRunId", segment(legacy.group(5)));
    } else if (endpoint == null && !path.matches(".*/lineage/?")) {
      endpoint = "/api/v1/lineage";
    }
    tree.put("transport.url", parts.group(1) + path);
    tree.put("transport.endpoint", endpoint);
    if (parts.group(3) != null) {
      for (String parameter : parts.group(3).split("&", -1)) {
        String[] pair = parameter.split("=", 2);
        expandParameter(decode(pair[0]), pair.length == 2 ? decode(pair[1]) : "", tree);
      }
    }
  }

  private static void expandParameter(String name, String value, Tree tree) {
    if (value.isBlank()) {
      return;
    }
    switch (name.toLowerCase(Locale.ROOT)) {
      case "api_key":
        tree.put("transport.auth.type", "api_key");
        tree.put("transport.auth.apiKey", value);
        break;
      case "app_name":
        tree.put("appName", value);
        break;
      case "timeout":
        tree.put("transport.timeout", value);
        break;
      case "disabled":
        Lists.items(value).forEach(facet -> tree.put("facets." + facet + ".disabled", "true"));
        break;
      default:
        tree.put("transport.urlParams." + name, value);
    }
  }

  private static @Nullable String segment(@Nullable String encoded) {
    return encoded == null ? null : decode(encoded.replace("+", "%2B"));
  }

  static String decode(String encoded) {
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException strayPercentSign) {
      return encoded;
    }
  }
}
