package io.emberline.transports.internal.http;

import io.emberline.settings.internal.LocalPath;
import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Http;
import io.emberline.transports.internal.log.BadSetting;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.ssl.SSLContexts;

/** Checks servers against the JVM's trust store, and shows them the client's certificate. */
final class Tls {
  private Tls() {}

  static TlsSocketStrategy strategy(Settings transport) {
    SSLContext own = transport.at("sslContext").names().isEmpty() ? null : withKeyStore(transport);
    // Made for each connection, so that plain HTTP never pays for loading the trust store.
    return (socket, host, port, attachment, context) ->
        new DefaultClientTlsStrategy(
                own == null ? SSLContexts.createSystemDefault() : own,
                HostnameVerificationPolicy.CLIENT,
                new DefaultHostnameVerifier())
            .upgrade(socket, host, port, attachment, context);
  }

  private static SSLContext withKeyStore(Settings transport) {
    String expected = "the path of a local key store";
    File path =
        LocalPath.of(BadSetting.require(transport, Http.KEY_STORE_PATH, expected))
            .orElseThrow(() -> new BadSetting(transport, Http.KEY_STORE_PATH.name(), expected));
    String storePassword = transport.get(Http.STORE_PASSWORD).orElse("");
    try (InputStream in = new FileInputStream(path)) {
      KeyStore store =
          KeyStore.getInstance(
              transport.get(Http.KEY_STORE_TYPE).orElse(KeyStore.getDefaultType()));
      store.load(in, storePassword.toCharArray());
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, transport.get(Http.KEY_PASSWORD).orElse(storePassword).toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new BadSetting(
          transport,
          Http.KEY_STORE_PATH.name(),
          "a key store that the given type and passwords open (" + e.getMessage() + ")");
    }
  }
}
