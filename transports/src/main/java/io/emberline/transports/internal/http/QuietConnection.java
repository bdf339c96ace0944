package io.emberline.transports.internal.http;

import java.io.IOException;
import java.net.Socket;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** A connection that, unlike HttpClient's own, does not log headers and bodies at DEBUG. */
final class QuietConnection extends DefaultBHttpClientConnection
    implements ManagedHttpClientConnection {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(200).build();

  private final Timeout timeout;

  QuietConnection(@Nullable Socket socket, Timeout timeout) throws IOException {
    super(LIMITS);
    this.timeout = timeout;
    if (socket != null) {
      bind(socket);
    }
  }

  @Override
  public @Nullable Socket getSocket() {
    SocketHolder holder = getSocketHolder();
    return holder == null ? null : holder.getSocket();
  }

  @Override
  public void passivate() {}

  @Override
  public void activate() {
    setSocketTimeout(timeout);
  }
}
