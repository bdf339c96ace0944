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
  private volatile String retryAfter = "0";

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(Nights.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.getResponseHeaders().set("Retry-After", retryAfter);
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

  @Test
  void othersGetAnErrorsTypeAndLineButNotItsText() {
    String text = "[CAST_INVALID_INPUT] The value 'ROW-078' cannot be cast";
    Nights nights =
        Nights.of(
            1,
            run -> {
              run.step("FAIL", 5)
                  .writes("/lake/orders")
                  .error(text)
                  .at("/run/facets/errorMessage")
                  .put(
                      "stackTrace",
                      "org.apache.spark.SparkNumberFormatException: "
                          + text
                          + "\n\tat com.shop.Load.main(Load.scala:31)");
              run.step("FAIL", 5)
                  .reads("/lake/rates")
                  .error("No ROW-078\n  File \"ROW-078\", line 1");
              run.endWith("FAIL");
            });

    Invocation check = nights.check("--webhook", url, "--emit", "--url", url);

    assertThat(check.out()).contains(text);
    assertThat(received)
        .hasSize(3)
        .map(JsonNode::toString)
        .noneMatch(json -> json.contains("ROW-078"));
    assertThat(received.subList(1, 3))
        .allMatch(
            json -> json.toString().contains("failed with CAST_INVALID_INPUT (Load.scala:31)."));
  }

  @Test
  void keepsTryingWhileTheServerSaysWhen() {
    retryAfter = "1";
    statuses.addAll(Collections.nCopies(3, 429));

    assertThat(emptyOnTheLastNight("/t").check("--webhook", url).err()).isEmpty();
    assertThat(received).hasSize(4);
  }

  @Test
  void neitherWaitsAnHourNorComesBackEarly() {
    retryAfter = "3600";
    statuses.add(429);

    assertThat(emptyOnTheLastNight("/t").check("--webhook", url).err())
        .contains("429", "asked for a wait of 1 h");
    assertThat(received).hasSize(1);
  }

  @Test
  void sendsOnlyTextToAServerThatRefusesOtherFields() {
    statuses.add(400);

    assertThat(emptyOnTheLastNight("/<users/all>").check("--webhook", url).err()).isEmpty();
    assertThat(received.get(1).fieldNames()).toIterable().containsExactly("text");
    assertThat(received.get(1).get("text").asText()).contains("‹users/all›");
  }

  @Test
  void saysWhatIsWrongWithTheVariableButNeverTheUrl() {
    assertThat(emptyOnTheLastNight().check("--webhook-env", "HOOK").err())
        .contains("HOOK of --webhook-env is not set");
    assertThat(emptyOnTheLastNight().check("--webhook-env", url + "/s3cret").err())
        .contains("needs the name of a variable")
        .doesNotContain("s3cret");
  }

  @Test
  void emitsTheLatestOwnersTheEngineAndTheSymlinks() {
    Nights.of(
            9,
            run -> {
              Sample write = run.step().writes("/lake/orders", 100);
              write
                  .ofDataset("/facets/symlinks")
                  .withArray("identifiers")
                  .addObject()
                  .put("name", "shop.orders");
              write
                  .at("/job/facets/ownership")
                  .withArray("owners")
                  .addObject()
                  .put("name", "team" + run.night);
              write.at("/run/facets/processing_engine").put("name", "spark");
            })
        .check("--all", "--emit", "--url", url);

    assertThat(received)
        .hasSize(4)
        .allSatisfy(
            event -> {
              assertThat(event.at("/job/facets/ownership/owners/0/name").asText())
                  .isEqualTo("team8");
              assertThat(event.at("/run/facets/processing_engine/name").asText())
                  .isEqualTo("spark");
              assertThat(event.at("/inputs/0/facets/symlinks/identifiers/0/name").asText())
                  .isEqualTo("shop.orders");
            });
  }
}
