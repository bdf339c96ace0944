package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.queue.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Posts with the JDK's plain HTTP client, which is quick to load and, unlike Apache's, does not
 * write headers to the log at DEBUG. Thread-safe.
 */
final class HttpPoster {
  private static final int DEFAULT_TIMEOUT_MILLIS = 5_000;
  private static final int MAX_BODY_BYTES = 64 << 10;
  private static final int MAX_REDIRECTS = 3;

  /** What the server answered. */
  static final class Response {
    final int status;
    final String body;
    final @Nullable String retryAfter;
    final @Nullable String location;

    Response(HttpURLConnection connection) throws IOException {
      status = connection.getResponseCode();
      retryAfter = connection.getHeaderField("Retry-After");
      location = connection.getHeaderField("Location");
      body = read(connection, status);
    }

    private static String read(HttpURLConnection connection, int status) {
      try (InputStream in =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        return in == null ? "" : new String(in.readNBytes(MAX_BODY_BYTES), UTF_8);
      } catch (IOException e) {
        return ""; // the status has come, and stands
      }
    }
  }

  private final int timeoutMillis;
  private final @Nullable SSLSocketFactory tls;
  private final @Nullable Proxy proxy;
  private final Pattern direct;
  private final ScheduledThreadPoolExecutor watchdog =
      new ScheduledThreadPoolExecutor(1, work -> Daemons.create("http-watchdog", work));

  HttpPoster(Settings transport) {
    Duration legacy = transport.get(Http.TIMEOUT);
    int given =
        transport.text("timeoutInMillis").isPresent()
            ? transport.get(Http.TIMEOUT_IN_MILLIS)
            : (int) Math.min(legacy.toMillis(), Integer.MAX_VALUE);
    timeoutMillis = given > 0 ? given : DEFAULT_TIMEOUT_MILLIS;
    tls = ClientCertificate.sockets(transport.at("sslContext"));
    proxy = proxy(transport);
    String hosts = transport.text("proxy.nonProxyHosts").orElse("").replace(" ", "");
    String quoted =
        "\\Q" + hosts.replace("*", "\\E.*\\Q").replaceAll("[|,;]", "\\\\E|\\\\Q") + "\\E";
    direct = Pattern.compile(quoted, Pattern.CASE_INSENSITIVE);
    watchdog.setRemoveOnCancelPolicy(true);
  }

  private static @Nullable Proxy proxy(Settings transport) {
    Settings proxy = transport.at("proxy");
    if (proxy.names().isEmpty()) {
      return null;
    }
    String host = BadSetting.require(proxy, "host", "a host name");
    int port = transport.get(Http.PROXY_PORT);
    if (port < 1 || port > 65_535) {
      throw new BadSetting(proxy, "port", "a port from 1 to 65535");
    }
    return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
  }

  /** The time after which a post is stuck for good. */
  long longestMillis() {
    return 3L * timeoutMillis * (MAX_REDIRECTS + 1) + 1_000;
  }

  /** Follows only redirects that keep the method, the host and any encryption. */
  Response post(URL url, Map<String, String> headers, byte[] body) throws IOException {
    URL target = url;
    for (int redirects = 0; ; redirects++) {
      Response response = postOnce(target, headers, body);
      boolean moved = response.status == 307 || response.status == 308;
      if (!moved || response.location == null || redirects == MAX_REDIRECTS) {
        return response;
      }
      URL next = new URL(target, response.location);
      boolean safe =
          next.getProtocol().equals("https") || next.getProtocol().equals(target.getProtocol());
      if (!safe || !next.getHost().equalsIgnoreCase(url.getHost())) {
        return response;
      }
      target = next;
    }
  }

  private Response postOnce(URL url, Map<String, String> headers, byte[] body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) open(url);
    if (tls != null && connection instanceof HttpsURLConnection) {
      ((HttpsURLConnection) connection).setSSLSocketFactory(tls);
    }
    connection.setRequestMethod("POST");
    connection.setDoOutput(true);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(timeoutMillis);
    connection.setReadTimeout(timeoutMillis);
    headers.forEach(connection::setRequestProperty);
    // A socket has no time-out for writing, so a server that stops reading would hold us for ever.
    Future<?> alarm = watchdog.schedule(connection::disconnect, 3L * timeoutMillis, MILLISECONDS);
    try {
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body);
      }
      return new Response(connection);
    } catch (IOException e) {
      connection.disconnect();
      throw e;
    } finally {
      alarm.cancel(false);
    }
  }

  private URLConnection open(URL url) throws IOException {
    if (proxy == null) {
      return url.openConnection();
    }
    return url.openConnection(direct.matcher(url.getHost()).matches() ? Proxy.NO_PROXY : proxy);
  }

  void close() {
    watchdog.shutdownNow();
  }
}
