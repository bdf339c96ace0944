package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.queue.Daemons;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Posts each event on its own, several runs side by side. */
public final class HttpSender implements Sender {
  /** As many connections as the JDK keeps alive for one server. */
  private static final int LANES = 5;

  private static final int EXCERPT_LENGTH = 300;

  private final Settings transport;
  private final URL url;
  private final boolean gzip;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final HttpPoster client;
  private final Credentials credentials;
  private final ExecutorService lanes =
      Executors.newFixedThreadPool(LANES, work -> Daemons.create("http", work));
  private volatile boolean credentialsRejected;

  public HttpSender(Settings transport) {
    this.transport = transport;
    url = HttpAddress.forEvents(transport);
    gzip = transport.get(TransportKeys.Http.COMPRESSION) == TransportKeys.Compression.GZIP;
    transport.map("headers").forEach(this::addHeader);
    headers.put("Accept", "application/json");
    headers.put("Content-Type", "application/json; charset=UTF-8");
    if (gzip) {
      headers.put("Content-Encoding", "gzip");
    }
    client = new HttpPoster(transport);
    credentials = Credentials.of(transport, client);
  }

  /** Names the destination without credentials. */
  public static String destination(Settings transport) {
    return HttpAddress.describe(HttpAddress.forEvents(transport));
  }

  /** Returns what must be equal for one application to send the events of another. */
  public static List<Object> identity(Settings transport) {
    return List.of(
        HttpAddress.forEvents(transport).toString(),
        String.valueOf(HttpAddress.parse(transport, "url").getUserInfo()),
        transport.at("auth").canonical(),
        transport.at("headers").canonical(),
        transport.text("sslContext.keyStorePath").orElse(""));
  }

  private void addHeader(String name, String value) {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[^\\r\\n]*")) {
      throw new BadSetting(transport, "headers." + name, "a valid header on one line");
    }
    headers.put(name, value);
  }

  @Override
  public int width() {
    return LANES;
  }

  @Override
  public List<SendResult> send(List<Envelope> events) throws InterruptedException {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    try {
      if (credentialsRejected) {
        credentialsRejected = false;
        credentials.rejected();
      }
      String authorization = credentials.authorization();
      if (authorization != null && authorization.strip().matches("(?s).*\\p{Cntrl}.*")) {
        // The JDK's own complaint would quote it.
        return List.of(SendResult.of(Kind.MISCONFIGURED, "the token holds a line break"));
      }
      if (authorization != null) {
        all.put("Authorization", authorization.strip());
      }
    } catch (IOException e) {
      return List.of(failure(e, all));
    }
    List<Future<SendResult>> posts = new ArrayList<>();
    events.forEach(event -> posts.add(lanes.submit(() -> post(event, all))));
    List<SendResult> results = new ArrayList<>();
    for (Future<SendResult> post : posts) {
      try {
        results.add(post.get(client.longestMillis(), TimeUnit.MILLISECONDS));
      } catch (TimeoutException e) { // closing a TLS socket waits for a write that is stuck
        post.cancel(true);
        results.add(SendResult.of(Kind.UNAVAILABLE, "the server has stopped reading"));
      } catch (ExecutionException e) {
        results.add(failure(e.getCause() == null ? e : e.getCause(), all));
      }
    }
    return List.copyOf(results);
  }

  private SendResult post(Envelope event, Map<String, String> all) throws IOException {
    HttpPoster.Response response = client.post(url, all, gzip ? gzip(event.json()) : event.json());
    int status = response.status;
    if (status >= 200 && status < 300) {
      return SendResult.ACCEPTED;
    }
    if (status == 401) {
      credentialsRejected = true;
    }
    String body = mask(response.body, all).replaceAll("\\s+", " ").strip();
    String excerpt = body.substring(0, Math.min(body.length(), EXCERPT_LENGTH));
    return SendResult.of(kind(status), ("HTTP " + status + " " + excerpt).strip())
        .retryAfter(delay(response.retryAfter));
  }

  private static Kind kind(int status) {
    if (status == 500) {
      return Kind.SUSPECT;
    }
    if (status > 500 || status == 408 || status == 429 || status < 200) {
      return Kind.UNAVAILABLE;
    }
    boolean setUp =
        status < 400 || status == 401 || status == 403 || status == 404 || status == 407;
    return setUp ? Kind.MISCONFIGURED : Kind.REFUSED;
  }

  private SendResult failure(Throwable e, Map<String, String> all) {
    boolean setUp =
        e instanceof TokenExchange.Denied || e.getCause() instanceof CertificateException;
    return SendResult.of(
        setUp ? Kind.MISCONFIGURED : Kind.UNAVAILABLE, mask(BadSetting.explain(e), all));
  }

  /** A server may echo the request, and a fetched token is not among the settings' secrets. */
  private String mask(String text, Map<String, String> all) {
    String token = all.getOrDefault("Authorization", "").replaceFirst("^\\w+\\s+", "");
    String masked = token.isEmpty() ? text : text.replace(token, "***");
    return transport
        .redactor()
        .mask(url.getQuery() == null ? masked : masked.replace(url.getQuery(), "***"));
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

  private static byte[] gzip(byte[] json) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(json);
    }
    return packed.toByteArray();
  }

  @Override
  public void close() {
    lanes.shutdownNow();
    client.close();
  }
}
