package io.emberline.transports.internal.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.queue.Daemons;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.URL;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Posts with Apache HttpClient, within bounds of time and size. Thread-safe. */
final class HttpPoster {
  private static final int MAX_BODY_BYTES = 64 << 10;
  private static final int MAX_REDIRECTS = 3;
  private static final String PROXY = "emberline.proxy";
  private static final String TARGET = "emberline.target";

  /** What the server answered. */
  static final class Answer {
    final int status;
    final byte[] body;
    final Duration retryAfter;
    final @Nullable String location;

    /** Words that name the proxy, if there was one. */
    final String via;

    Answer(ClassicHttpResponse response, @Nullable HttpHost proxy, boolean readsSuccess) {
      status = response.getCode();
      retryAfter = delay(value(response.getFirstHeader("Retry-After")));
      location = value(response.getFirstHeader("Location"));
      body = readsSuccess || status >= 300 ? read(response) : new byte[0];
      via = proxy == null ? "" : " through the proxy " + proxy.toHostString();
    }

    private static @Nullable String value(@Nullable Header header) {
      return header == null ? null : header.getValue();
    }

    private static Duration delay(@Nullable String retryAfter) {
      String text = retryAfter == null ? "0" : retryAfter.strip();
      if (text.matches("\\d{1,9}")) {
        return Duration.ofSeconds(Long.parseLong(text));
      }
      try {
        return Duration.between(
            Instant.now(),
            ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
      } catch (DateTimeParseException e) {
        return Duration.ZERO;
      }
    }

    private static byte[] read(ClassicHttpResponse response) {
      try {
        return response.getEntity() == null
            ? new byte[0]
            : response.getEntity().getContent().readNBytes(MAX_BODY_BYTES);
      } catch (IOException e) {
        return new byte[0]; // the status has come, and stands
      }
    }
  }

  private final long timeoutMillis;
  private final Proxies proxies;
  private final boolean readsSuccess;
  private final CloseableHttpClient client;
  private final ScheduledThreadPoolExecutor watchdog =
      new ScheduledThreadPoolExecutor(1, Daemons.named("http-watchdog"));
  private volatile boolean jvmProxyWorks;

  HttpPoster(Settings transport) {
    this(transport, new Proxies(transport), timeoutMillis(transport), true);
  }

  /** For a single message, whose sender does not wait for the body of a success. */
  HttpPoster(Proxies proxies, Duration timeout) {
    this(Settings.empty(), proxies, timeout.toMillis(), false);
  }

  private HttpPoster(
      Settings transport, Proxies proxies, long timeoutMillis, boolean readsSuccess) {
    this.timeoutMillis = timeoutMillis;
    this.proxies = proxies;
    this.readsSuccess = readsSuccess;
    client = client(transport, Timeout.ofMilliseconds(timeoutMillis));
    watchdog.setRemoveOnCancelPolicy(true);
  }

  private static long timeoutMillis(Settings transport) {
    long given =
        transport.text(Http.TIMEOUT_IN_MILLIS.name()).isPresent()
            ? transport.get(Http.TIMEOUT_IN_MILLIS)
            : Math.min(transport.get(Http.TIMEOUT).toMillis(), Integer.MAX_VALUE);
    return given > 0 ? given : Http.TIMEOUT_IN_MILLIS.fallbackValue();
  }

  private static CloseableHttpClient client(Settings transport, Timeout timeout) {
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setConnectionFactory(socket -> new QuietConnection(socket, timeout))
                .setTlsSocketStrategy(Tls.strategy(transport))
                .setDefaultConnectionConfig(
                    ConnectionConfig.custom()
                        .setConnectTimeout(timeout)
                        .setSocketTimeout(timeout)
                        .setValidateAfterInactivity(Timeout.ofSeconds(1))
                        .build())
                .build())
        .setDefaultRequestConfig(
            RequestConfig.custom()
                .setAuthenticationEnabled(false)
                // A firewall may forget an idle connection without telling either end.
                .setConnectionKeepAlive(Timeout.ofSeconds(5))
                .build())
        .setRoutePlanner(
            new DefaultRoutePlanner(null) {
              @Override
              protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
                return (HttpHost) context.getAttribute(PROXY);
              }
            })
        // Set last, because the client logs the request's path, and a query may hold a key.
        .addRequestInterceptorLast(
            (request, entity, context) -> request.setPath((String) context.getAttribute(TARGET)))
        .disableAutomaticRetries()
        .disableRedirectHandling()
        .disableCookieManagement()
        .disableContentCompression()
        .disableConnectionState()
        .build();
  }

  /** Says whether no connection came about. */
  static boolean isUnreachable(IOException failure) {
    return failure instanceof ConnectException
        || failure instanceof ConnectTimeoutException
        || failure instanceof UnknownHostException
        || failure instanceof NoRouteToHostException;
  }

  /** Follows only redirects that keep the method, the host and any encryption. */
  Answer post(URL url, Map<String, String> headers, byte[] body) throws IOException {
    URL target = url;
    for (int redirects = 0; ; redirects++) {
      Answer answer = postByAnyWay(target, headers, body);
      boolean moved = answer.status == 307 || answer.status == 308;
      if (!moved || answer.location == null || redirects == MAX_REDIRECTS) {
        return answer;
      }
      URL next = new URL(target, answer.location);
      boolean safe =
          next.getProtocol().equals("https") || next.getProtocol().equals(target.getProtocol());
      if (!safe || !next.getHost().equalsIgnoreCase(url.getHost())) {
        return answer;
      }
      target = next;
    }
  }

  private Answer postByAnyWay(URL url, Map<String, String> headers, byte[] body)
      throws IOException {
    if (!jvmProxyWorks || proxies.second(url) == null) {
      try {
        return postOnce(url, proxies.first(url), headers, body);
      } catch (IOException e) {
        if (!isUnreachable(e) || proxies.second(url) == null) {
          throw e;
        }
      }
    }
    jvmProxyWorks = false;
    Answer answer = postOnce(url, proxies.second(url), headers, body);
    jvmProxyWorks = answer.status < 300;
    return answer;
  }

  private Answer postOnce(
      URL url, @Nullable HttpHost proxy, Map<String, String> headers, byte[] body)
      throws IOException {
    HttpHost host =
        new HttpHost(url.getProtocol(), Proxies.withoutBrackets(url.getHost()), url.getPort());
    HttpPost request = new HttpPost(URI.create("/"));
    headers.forEach(request::setHeader);
    request.setEntity(new ByteArrayEntity(body, null));
    HttpClientContext context = HttpClientContext.create();
    context.setAttribute(PROXY, proxy);
    proxies.logIn(context);
    context.setAttribute(TARGET, url.getPath().isEmpty() ? "/" + url.getFile() : url.getFile());
    // A socket has no time-out for writing, so a server that stops reading would hold us for ever.
    Future<?> alarm = watchdog.schedule(request::cancel, 3 * timeoutMillis, MILLISECONDS);
    try {
      return new Answer(client.executeOpen(host, request, context), proxy, readsSuccess);
    } finally {
      alarm.cancel(false);
      // An answer that was read to its end has given its connection back. Any other is cut off.
      request.cancel();
    }
  }

  void close() {
    watchdog.shutdownNow();
    client.close(CloseMode.IMMEDIATE);
  }
}
