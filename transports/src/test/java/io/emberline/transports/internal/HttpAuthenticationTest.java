package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Logs;
import io.openlineage.client.transports.TokenProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HttpAuthenticationTest {
  @RegisterExtension final Logs logs = new Logs();
  @AutoClose final Collector server = new Collector();
  @AutoClose final Collector issuer = new Collector();
  @TempDir Path dir;

  HttpAuthenticationTest() throws IOException {
    issuer.script =
        request -> {
          request.reply =
              "{\"accessToken\":\"t0ken-" + issuer.requests.size() + "\",\"expiresIn\":3600}";
          return 200;
        };
  }

  @Test
  void keepsAJwtUntilTheServerRejectsIt() {
    server.script =
        request -> {
          request.reply = "you sent " + request.header("Authorization");
          return server.requests.size() == 3 ? 401 : 200;
        };

    deliver(
        spooling(
            dir,
            server.transport(
                "auth.type=jwt", "auth.apiKey=k+y", "auth.tokenEndpoint=" + issuer.url())),
        runs(2));

    assertThat(issuer.accepted)
        .hasSize(2)
        .containsOnly(
            "apikey=k%2By&grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer&response_type=token");
    assertThat(server.requests)
        .extracting(request -> request.header("Authorization").replace("Bearer t0ken-", ""))
        .containsExactly("1", "1", "1", "2", "2");
    assertThat(logs.all()).contains("HTTP 401").doesNotContain("t0ken");
  }

  @Test
  void keepsEventsWhenNoTokenIsIssued() {
    issuer.script = request -> 400;

    deliver(
        spooling(
            dir,
            server.transport(
                "auth.type=jwt", "auth.apiKey=k3y", "auth.tokenEndpoint=" + issuer.url())),
        runs(1));

    assertThat(server.requests).isEmpty();
    assertThat(logs.all())
        .contains("the token endpoint", "400", "2 lineage event(s) were not delivered");
  }

  @Test
  void tradesAClientSecretForAToken() {
    List<String> transport =
        server.transport(
            "auth.type=oauth2",
            "auth.clientId=id",
            "auth.clientSecret=s3",
            "auth.scope=lineage",
            "auth.tokenEndpoint=" + issuer.url());

    deliver(spooling(dir, transport), runs(1));

    assertThat(issuer.accepted).containsExactly("grant_type=client_credentials&scope=lineage");
    assertThat(issuer.requests.get(0).header("Authorization")).isEqualTo("Basic aWQ6czM=");
    assertThat(server.requests.get(1).header("Authorization")).isEqualTo("Bearer t0ken-1");
  }

  @Test
  void turnsAUserInTheUrlIntoBasicAuthentication() {
    List<String> transport = server.transport("url=" + server.url().replace("//", "//id:s%33@"));
    try (Delivery delivery = Delivery.open(spooling(dir, transport))) {
      runs(1).forEach(delivery::send);
      assertThat(delivery.destination()).isEqualTo(server.url() + "/api/v1/lineage");
    }

    assertThat(server.requests.get(0).header("Authorization")).isEqualTo("Basic aWQ6czM=");
  }

  public static final class Vault implements TokenProvider {
    public String role;

    @Override
    public String getToken() {
      return "Vault " + role;
    }
  }

  @Test
  void asksACustomTokenProvider() {
    deliver(
        spooling(dir, server.transport("auth.type=" + Vault.class.getName(), "auth.ROLE=writer")),
        runs(1));

    assertThat(server.requests.get(0).header("Authorization")).isEqualTo("Vault writer");
  }

  @Test
  void showsAClientCertificateAndChecksTheServers() throws Exception {
    Path store = selfSigned();
    try (Collector secure = new Collector(demandingCertificate(store), 0)) {
      List<String> transport =
          secure.transport(
              "sslContext.keyStorePath=" + store,
              "sslContext.keyStoreType=PKCS12",
              "sslContext.storePassword=hunter2");
      deliver(spooling(dir, transport), runs(1));
      assertThat(secure.requests).isEmpty();
      assertThat(logs.all()).contains("SSLHandshakeException");

      System.setProperty("javax.net.ssl.trustStore", store.toString());
      System.setProperty("javax.net.ssl.trustStorePassword", "hunter2");
      deliver(
          spooling(dir, transport, "transport.url=https://localhost:" + secure.port()), runs(1));
      assertThat(logs.all()).contains("SSLPeerUnverifiedException");
      deliver(spooling(dir, transport), List.of());

      assertThat(secure.accepted).isEqualTo(texts(runs(1)));
    } finally {
      System.clearProperty("javax.net.ssl.trustStore");
      System.clearProperty("javax.net.ssl.trustStorePassword");
    }
  }

  private Path selfSigned() throws Exception {
    Path store = dir.resolve("keys.p12");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass hunter2"
                .split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return store;
  }

  private static HttpsServer demandingCertificate(Path file) throws Exception {
    KeyStore store = KeyStore.getInstance(file.toFile(), "hunter2".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "hunter2".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    HttpsServer https = HttpsServer.create();
    https.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters ssl = context.getDefaultSSLParameters();
            ssl.setNeedClientAuth(true);
            parameters.setSSLParameters(ssl);
          }
        });
    return https;
  }

  @Test
  void noCredentialReachesTheLogAtDebug() {
    List<String> transport =
        server.transport(
            "urlParams.sig=hunter1",
            "headers.Cookie=hunter2",
            "auth.type=jwt",
            "auth.apiKey=hunter3",
            "auth.tokenEndpoint=" + issuer.url() + "/?code=hunter4");

    deliver(spooling(dir, transport), runs(1));

    assertThat(server.requests.get(1).target()).endsWith("?sig=hunter1");
    assertThat(logs.all()).contains("org.apache.hc").doesNotContain("hunter", "t0ken");
  }

  @Test
  void anAnswerThatIsNoJsonIsNotQuoted() {
    issuer.script =
        request -> {
          request.reply = "t0ken";
          return 200;
        };

    deliver(
        spooling(
            dir,
            server.transport(
                "auth.type=jwt", "auth.apiKey=k3y", "auth.tokenEndpoint=" + issuer.url())),
        runs(1));

    assertThat(logs.all()).contains("answered 200 without any of").doesNotContain("t0ken");
  }
}
