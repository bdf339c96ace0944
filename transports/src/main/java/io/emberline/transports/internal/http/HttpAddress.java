package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Key;
import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Builds the address to which events are posted from {@code url}, {@code endpoint} and more. */
final class HttpAddress {
  private static final String DEFAULT_ENDPOINT = "/api/v1/lineage";
  private static final String EXPECTED = "an http:// or https:// address";

  private HttpAddress() {}

  static URL forEvents(Settings transport) {
    URL base = parse(transport, Http.URL);
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    if (base.getQuery() != null) {
      query.add(base.getQuery());
    }
    String[] endpoint = transport.get(Http.ENDPOINT).orElse("").split("\\?", 2);
    if (endpoint.length == 2) {
      query.add(endpoint[1]);
    }
    if (!transport.get(Http.URL_PARAMS).isEmpty()) {
      query.add(form(transport.get(Http.URL_PARAMS)));
    }
    try {
      String file = (completed(path(base.getPath(), endpoint[0])) + query).replace(" ", "%20");
      return new URL(base.getProtocol(), base.getHost(), base.getPort(), file);
    } catch (MalformedURLException e) {
      throw new BadSetting(transport, "url", EXPECTED);
    }
  }

  /** Parses as a URL, not a URI, which would reject a host such as {@code marquez_api}. */
  static URL parse(Settings settings, Key<Optional<String>> key) {
    return parse(BadSetting.require(settings, key, EXPECTED))
        .orElseThrow(() -> new BadSetting(settings, key.name(), EXPECTED));
  }

  static Optional<URL> parse(String text) {
    try {
      return Optional.of(new URL(text))
          .filter(url -> url.getProtocol().matches("https?"))
          .filter(url -> url.getHost().matches("\\S+") && url.getPort() < 65_536);
    } catch (MalformedURLException e) {
      return Optional.empty(); // its message quotes the address, which may hold a password
    }
  }

  /** Leaves out the user and the query, where credentials can be. */
  static String describe(URL url) {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return url.getProtocol() + "://" + url.getHost() + port + url.getPath();
  }

  private static String form(Map<String, String> fields) {
    StringJoiner form = new StringJoiner("&");
    fields.forEach(
        (name, value) -> form.add(encode(name.replace("url.param.", "")) + "=" + encode(value)));
    return form.toString();
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** A plus, and a percent sign that begins no escape, stand for themselves. */
  static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** DataHub's own part of the path is enough, in whichever setting it stands. */
  private static String completed(String path) {
    return path.replaceFirst(DataHub.PATH + "(?:/api/v1)?/*$", DataHub.PATH + DEFAULT_ENDPOINT);
  }

  private static String path(String base, String endpoint) {
    if (endpoint.isEmpty()
        && !base.isEmpty()
        && (!base.endsWith("/") || base.endsWith("/lineage/"))) {
      return base; // the url is the whole address, as openlineage-java has it
    }
    String head = base.replaceFirst("/+$", "");
    String tail = endpoint.isEmpty() ? DEFAULT_ENDPOINT : "/" + endpoint.replaceFirst("^/+", "");
    // openlineage-spark ignores the url's path, so its users repeat that path in the endpoint.
    if (tail.startsWith(head + "/") && !endpoint.isEmpty()) {
      return tail;
    }
    return head.endsWith(tail) ? head : head + tail;
  }
}
