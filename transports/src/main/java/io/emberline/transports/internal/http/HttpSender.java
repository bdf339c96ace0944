package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.SendResult.Kind;
import io.emberline.transports.internal.send.Sender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Posts each event on its own, several runs side by side. */
public final class HttpSender implements Sender {
  /** As many connections as the client keeps for one server. */
  private static final int LANES = 5;

  private static final int EXCERPT_LENGTH = 300;

  private final Settings transport;
  private final URL url;
  private final boolean gzip;
  private final @Nullable DataHub dataHub;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final HttpPoster poster;
  private final Credentials credentials;

  public HttpSender(Settings transport) {
    this.transport = transport;
    url = HttpAddress.forEvents(transport);
    dataHub = DataHub.isAt(url) ? new DataHub(transport) : null;
    gzip = transport.get(Http.COMPRESSION) == TransportKeys.Compression.GZIP;
    transport.get(Http.HEADERS).forEach(this::addHeader);
    headers.remove("Content-Length");
    headers.remove("Transfer-Encoding");
    headers.put("Accept", "application/json");
    headers.put("Content-Type", "application/json; charset=UTF-8");
    if (gzip) {
      headers.put("Content-Encoding", "gzip");
    }
    poster = new HttpPoster(transport);
    credentials = Credentials.of(transport, poster);
  }

  /** Names the destination without credentials. */
  public static String destination(Settings transport) {
    return HttpAddress.describe(HttpAddress.forEvents(transport));
  }

  /** Returns the address with its parameters, which may choose a tenant or hold a key. */
  public static String address(Settings transport) {
    return HttpAddress.forEvents(transport).toString();
  }

  /** Returns what must be equal for one application to send the events of another. */
  public static List<Object> identity(Settings transport) {
    return List.of(
        address(transport),
        String.valueOf(HttpAddress.parse(transport, Http.URL).getUserInfo()),
        transport.at("auth").canonical(),
        transport.at("headers").canonical(),
        transport.get(Http.KEY_STORE_PATH).orElse(""));
  }

  private void addHeader(String name, String value) {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[^\\r\\n]*")) {
      throw new BadSetting(transport, "headers." + name, "a valid header on one line");
    }
    headers.put(name, value);
  }

  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public List<SendResult> send(List<Envelope> events) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    try {
      authorize(all);
    } catch (IOException e) {
      return List.of(failure(e, Kind.UNREACHABLE, all));
    }
    try {
      byte[] json = dataHub == null ? events.get(0).json() : dataHub.fitted(events.get(0).json());
      return List.of(judge(poster.post(url, all, gzip ? gzip(json) : json), all));
    } catch (IOException e) {
      Kind kind = HttpPoster.isUnreachable(e) ? Kind.UNREACHABLE : Kind.UNAVAILABLE;
      return List.of(failure(e, kind, all));
    }
  }

  private synchronized void authorize(Map<String, String> all) throws IOException {
    String authorization = credentials.authorization();
    if (authorization != null) {
      if (authorization.strip().matches("(?s).*\\p{Cntrl}.*")) {
        throw new TokenEndpoint.NoToken("the token holds a line break");
      }
      all.put("Authorization", authorization.strip());
    }
  }

  private SendResult judge(HttpPoster.Answer answer, Map<String, String> all) {
    int status = answer.status;
    if ((status >= 200 && status < 300) || (status == 303 && showsTheResult(answer.location))) {
      return SendResult.ACCEPTED;
    }
    if (status == 401) {
      synchronized (this) {
        credentials.rejected(all.getOrDefault("Authorization", ""));
      }
    }
    String body = mask(new String(answer.body, UTF_8), all).replaceAll("\\s+", " ").strip();
    String excerpt = body.substring(0, Math.min(body.length(), EXCERPT_LENGTH));
    return SendResult.of(kind(status), ("HTTP " + status + answer.via + " " + excerpt).strip())
        .retryAfter(answer.retryAfter);
  }

  /** A 303 says that a POST was processed, unless it leads away to a login. */
  private boolean showsTheResult(@Nullable String location) {
    try {
      URL next = new URL(url, location == null ? "" : location);
      return next.getHost().equalsIgnoreCase(url.getHost())
          && !next.getPath().matches("(?i).*(log-?[io]n|sign[-_]?in|auth|\\bsso\\b|saml).*");
    } catch (MalformedURLException e) {
      return false;
    }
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

  private SendResult failure(IOException e, Kind otherwise, Map<String, String> all) {
    boolean denied =
        e instanceof TokenEndpoint.NoToken
            || e instanceof SSLPeerUnverifiedException
            || e.getCause() instanceof CertificateException;
    return SendResult.of(denied ? Kind.DENIED : otherwise, mask(BadSetting.explain(e), all));
  }

  /** A server may echo the request, and a fetched token is not among the settings' secrets. */
  private String mask(String text, Map<String, String> all) {
    String token = all.getOrDefault("Authorization", "").replaceFirst("^\\w+\\s+", "");
    String masked = token.isEmpty() ? text : text.replace(token, "***");
    return transport
        .redactor()
        .mask(url.getQuery() == null ? masked : masked.replace(url.getQuery(), "***"));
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

    poster.close();
  }
}
