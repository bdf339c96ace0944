package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static io.emberline.cli.Sample.log;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Delivery;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResendTest {
  private static final String START = action("START", "a", 1).toString();
  private static final String COMPLETE =
      action("COMPLETE", "a", 2).writes("/größe", 9_007_199_254_740_993L).toString();

  @TempDir Path folder;

  private final List<String> received = new CopyOnWriteArrayList<>();
  private volatile int status = 201;
  private volatile String authorization = "";
  private HttpServer server;
  private String url;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/api/v1/lineage",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          int answer = status;
          authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
          if (answer == 201) {
            received.add(body);
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @Test
  void sendsEachEventOfALogOnceUnchangedAndInOrder() {
    Invocation resend =
        Invocation.piping(log("spark | " + START, "INFO", START, COMPLETE), "resend", "--url", url);

    assertThat(received).containsExactly(START, COMPLETE);
    assertThat(resend.out()).startsWith("Sent 2 events to " + url);
    assertThat(resend.exitCode()).isZero();
  }

  @Test
  void takesItsDestinationAsTheListenerDoes() throws IOException {
    Path yaml =
        Files.writeString(
            folder.resolve("lineage.yml"), "transport: {type: http, url: '" + url + "'}");

    Invocation resend =
        new Invocation()
            .onTerminal(Map.of("OPENLINEAGE_CONFIG", yaml.toString()))
            .run(
                Files.newInputStream(Files.writeString(folder.resolve("log"), START)),
                "resend",
                "--conf=spark.openlineage.transport.auth.type=api_key",
                "--conf=spark.openlineage.transport.auth.apiKey=open-sesame");

    assertThat(received).containsExactly(START);
    assertThat(authorization).isEqualTo("Bearer open-sesame");
    assertThat(resend.out() + resend.err()).doesNotContain("sesame");
  }

  @Test
  void emptiesASpoolOnlyWhenTheServerTakesItsEvents() {
    status = 503;
    Map<String, String> conf =
        Map.of(
            "spark.openlineage.transport.type",
            "http",
            "spark.openlineage.transport.url",
            url,
            "spark.emberline.spool.dir",
            folder.toString(),
            "spark.emberline.shutdown.timeout",
            "2s");
    try (Delivery delivery = Delivery.open(Settings.load(conf, Map.of()))) {
      delivery.send(Envelope.of(new UUID(1, 1), "START", "n", "j", START.getBytes(UTF_8)));
    }

    Invocation whileDown = Invocation.of("resend", folder, "--url", url, "--timeout=200ms");
    status = 201;
    Invocation whenUp = Invocation.of("resend", folder, "--url", url);
    Invocation again =
        Invocation.of(
            "resend", "--spool", "-c", "spark.emberline.spool.dir=" + folder, "--url", url);

    assertThat(whileDown.out()).contains("Not delivered: 1 event");
    assertThat(whileDown.exitCode()).isEqualTo(1);
    assertThat(whenUp.exitCode()).isZero();
    assertThat(received).containsOnly(START);
    assertThat(again.out()).startsWith("Sent 0 events");
  }

  @Test
  void reportsRefusedEvents() {
    status = 422;

    Invocation resend = Invocation.piping(START, "resend", "--url", url);

    assertThat(resend.out()).contains("Refused: 1 event");
    assertThat(resend.exitCode()).isEqualTo(1);
  }

  @Test
  void needsASoundDestination() {
    Invocation none = Invocation.piping(START, "resend");
    Invocation bad =
        Invocation.piping(START, "resend", "--kafka", "127.0.0.1:" + server.getAddress().getPort());

    assertThat(none.err()).startsWith("emberline: no destination");
    assertThat(bad.err()).contains("topicName is missing");
    assertThat(List.of(none.exitCode(), bad.exitCode())).containsOnly(2);
  }

  @Test
  void listsTheOtherAddressesOfASpoolAndRedirectsTheOneThatIsPicked() {
    status = 401;
    for (String tenant : List.of("a", "b")) {
      Map<String, String> conf =
          Map.of(
              "spark.openlineage.transport.type",
              "http",
              "spark.openlineage.transport.url",
              url + "/api/v1/lineage/" + tenant + "/lineage",
              "spark.emberline.spool.dir",
              folder.toString());
      try (Delivery delivery = Delivery.open(Settings.load(conf, Map.of()))) {
        String event = tenant.equals("a") ? START : COMPLETE;
        delivery.send(Envelope.of(new UUID(1, 1), "OTHER", "n", "j", event.getBytes(UTF_8)));
      }
    }
    status = 201;

    Invocation listing = Invocation.of("resend", folder, "--url", url);
    String id = listing.out().replaceFirst("(?s).*/b/lineage.*?--redirect (\\w+).*", "$1");
    Invocation picked = Invocation.of("resend", folder, "--url", url, "--redirect", id);

    assertThat(listing.out()).startsWith("Sent 0 events").contains("/a/lineage", "/b/lineage");
    assertThat(listing.exitCode()).isEqualTo(1);
    assertThat(received).containsExactly(COMPLETE);
    assertThat(picked.out()).contains("Left in the spool: 1 event").doesNotContain("/b/lineage");
  }
}
