package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys;
import java.io.IOException;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicResponseBuilder;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/** Carries a token provider's requests with the transport's own time-outs, proxy and TLS. */
final class TokenEndpoint extends CloseableHttpClient {
  /** The token endpoint answered, but with no token. */
  static final class NoToken extends IOException {
    private static final long serialVersionUID = 1;

    NoToken(String message) {
      super(message);
    }
  }

  private final URL url;
  private final HttpPoster poster;
  private @Nullable IOException unanswered;
  private int status;

  TokenEndpoint(Settings auth, HttpPoster poster) {
    this.url = HttpAddress.parse(auth, TransportKeys.Token.ENDPOINT);
    this.poster = poster;
  }

  @Override
  protected CloseableHttpResponse doExecute(
      HttpHost unused, ClassicHttpRequest request, HttpContext context) throws IOException {
    Map<String, String> headers = new HashMap<>();
    for (Header header : request.getHeaders()) {
      headers.put(header.getName(), header.getValue());
    }
    try {
      unanswered = null;
      HttpPoster.Answer answer =
          poster.post(url, headers, EntityUtils.toByteArray(request.getEntity()));
      status = answer.status;
      return CloseableHttpResponse.adapt(
          ClassicResponseBuilder.create(status).setEntity(answer.body, null).build());
    } catch (IOException e) {
      unanswered = e;
      throw e;
    }
  }

  /** Says why the last request gave no token. */
  IOException failure(List<String> fields) {
    String answered = "the token endpoint " + HttpAddress.describe(url) + " answered " + status;
    if (unanswered != null) {
      return unanswered;
    }
    return status >= 500 || status == 408 || status == 429
        ? new IOException(answered)
        : new NoToken(answered + " without any of " + fields);
  }

  @Override
  public void close() {}

  @Override
  public void close(CloseMode mode) {}
}
