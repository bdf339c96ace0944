package io.emberline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sends alerts to a server on this machine. */
class CheckDeliveryTest {
  private final List<JsonNode> received = new CopyOnWriteArrayList<>();
  private final Deque<Integer> statuses = new ConcurrentLinkedDeque<>();
  private HttpServer server;
  private String url;

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(Nights.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.sendResponseHeaders(statuses.isEmpty() ? 200 : statuses.removeFirst(), -1);
          exchange.close();
        });
    server.start();
    url = "http://localhost:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static Nights emptyOnTheLastNight(String... paths) {
    return Nights.of(
        9,
        run -> {
          run.step().writes("/lake/sound", 100);
          Stream.of(paths).forEach(path -> run.step().writes(path, run.night < 8 ? 100 : 0));
        });
  }

  @Test
  void postsAlertsWhoseNamesStayText() {
    String name = "<!channel> & [click](x) @here";
    statuses.add(503);

    assertThat(emptyOnTheLastNight("/" + name).check("--webhook", url).exitCode()).isEqualTo(1);
    assertThat(received).hasSize(2);
    JsonNode message = received.get(1);
    assertThat(message.get("text").asText())
        .contains("VOLUME in nightly", "&lt;!channel&gt; &amp;")
        .doesNotContain("<", "](", "@here");
    assertThat(message.at("/attachments/0/content/body/1/inlines/0/text").asText()).contains(name);
    assertThat(message.at("/alerts/0/name").asText()).isEqualTo("/" + name);
  }

  @Test
  void emitsAssertionsUnderTheNamesThatTheJobSent() {
    Invocation check =
        emptyOnTheLastNight("/lake/orders_2026-03-01")
            .check("--emit", "--url", url, "--fail-on=SCHEMA");

    assertThat(check.exitCode()).as(check.err()).isZero();
    assertThat(received)
        .map(event -> event.get("eventType").asText())
        .containsExactly("START", "COMPLETE");
    JsonNode event = received.get(1);
    assertThat(event.at("/job/name").asText()).isEqualTo("nightly.check");
    assertThat(event.get("inputs").findValuesAsText("name"))
        .containsExactly("/lake/sound", "/lake/orders_2026-03-01");
    assertThat(event.get("inputs").findValuesAsText("success")).containsExactly("true", "false");
    assertThat(event.at("/inputs/1/inputFacets/dataQualityAssertions/assertions/0").toString())
        .contains("VOLUME", "warn", "got no rows");
  }

  @Test
  void saysWhenAssertionsAreRefused() {
    statuses.addAll(Collections.nCopies(20, 422));
    Invocation check = emptyOnTheLastNight().check("--emit", "--url", url);

    assertThat(check.err()).contains("with assertions did not reach");
    assertThat(check.exitCode()).isEqualTo(2);
  }

  @Test
  void postsNothingOnAHealthyNight() {
    assertThat(emptyOnTheLastNight().check("--webhook", url).exitCode()).isZero();
    assertThat(received).isEmpty();
  }

  @Test
  void manyAlertsFitInOneMessage() {
    emptyOnTheLastNight(
            IntStream.range(0, 100).mapToObj(i -> "/lake/table" + i).toArray(String[]::new))
        .check("--webhook", url);

    assertThat(received.get(0).toString().length()).isLessThan(28_000);
    assertThat(received.get(0).get("text").asText()).startsWith("Emberline: 100 alerts, of which");
  }

  @Test
  void aRefusalIsToldWithoutTheSecretInTheUrl() {
    statuses.add(404);
    Invocation check =
        emptyOnTheLastNight("/lake/orders").check("--webhook", url + "/s3cret", "--fail-on=none");

    assertThat(check.err())
        .contains("cannot post the alerts to localhost", "404")
        .doesNotContain("s3cret");
    assertThat(check.exitCode()).isEqualTo(2);
  }
}
