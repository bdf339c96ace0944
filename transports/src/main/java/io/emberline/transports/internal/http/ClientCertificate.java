package io.emberline.transports.internal.http;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.log.BadSetting;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Loads the key store for mutual TLS. Servers are checked against the JVM's trust store. */
final class ClientCertificate {
  private ClientCertificate() {}

  static @Nullable SSLSocketFactory sockets(Settings ssl) {
    if (ssl.names().isEmpty()) {
      return null;
    }
    String path = BadSetting.require(ssl, "keyStorePath", "the path of a key store");
    String storePassword = ssl.text("storePassword").orElse("");
    try (InputStream in = new FileInputStream(path)) {
      KeyStore store =
          KeyStore.getInstance(ssl.text("keyStoreType").orElse(KeyStore.getDefaultType()));
      store.load(in, storePassword.toCharArray());
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, ssl.text("keyPassword").orElse(storePassword).toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw new BadSetting(
          ssl,
          "keyStorePath",
          "a key store that the given type and passwords open (" + e.getMessage() + ")");
    }
  }
}
