package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.text;
import static io.emberline.transports.testing.Samples.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Logs;
import io.emberline.transports.testing.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpDeliveryTest {
  @RegisterExtension final Logs logs = new Logs();
  @AutoClose final Collector server = new Collector();
  @TempDir Path spool;

  HttpDeliveryTest() throws IOException {}

  @Test
  void postsWithEveryOptionAndLeavesNothingBehind() throws IOException {
    List<String> transport =
        server.transport(
            "auth.type=API_KEY",
            "auth.apiKey=Bearer k3y",
            "compression=GZIP",
            "headers.X.Team=data",
            "urlParams.a.b=c&d");

    Counters counters = deliver(spooling(spool, transport), runs(2));

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
    Collector.Request request = server.requests.get(0);
    assertThat(request.target()).isEqualTo("/api/v1/lineage?a.b=c%26d");
    assertThat(request.header("Authorization")).isEqualTo("Bearer k3y");
    assertThat(request.header("Content-Encoding")).isEqualTo("gzip");
    assertThat(request.header("X.Team")).isEqualTo("data");
    assertThat(List.of(counters.sent(), counters.spooled(), counters.retried(), counters.dropped()))
        .containsExactly(4L, 4L, 0L, 0L);
    assertThat(spool.toFile().list()).singleElement().asString().startsWith("lock-");
    assertThat(logs.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/, '', /api/v1/lineage",
    "/api/v1/lineage, '', /api/v1/lineage",
    "/api/v1/lineage, /api/v1/lineage, /api/v1/lineage",
    "/api/v2, '', /api/v2/lineage",
    "/hub, '', /hub/api/v1/lineage",
    "/openapi/openlineage/, api/v1/lineage, /openapi/openlineage/api/v1/lineage",
    "/openapi/openlineage, '', /openapi/openlineage/api/v1/lineage",
    "'', /openapi/openlineage/, /openapi/openlineage/api/v1/lineage",
    "/gms, openapi/openlineage, /gms/openapi/openlineage/api/v1/lineage",
    "/hub, /hub/api/v1/lineage, /hub/api/v1/lineage",
    "/hub, /hubs/in, /hub/hubs/in",
    "/hub?a=1, /in?b=2, /hub/in?b=2&a=1"
  })
  void keepsThePathOfTheUrl(String path, String endpoint, String target) {
    deliver(
        spooling(spool, server.transport("url=" + server.url() + path, "endpoint=" + endpoint)),
        runs(1));

    assertThat(server.requests).extracting(Collector.Request::target).containsOnly(target);
  }

  @Test
  void retriesInOrderAndObeysRetryAfter() {
    Map<Integer, Integer> failures = Map.of(1, 503, 2, 500, 4, 429, 6, 408, 8, 502);
    List<Long> times = new CopyOnWriteArrayList<>();
    server.script =
        request -> {
          times.add(System.nanoTime());
          if (times.size() == 4) {
            request.exchange.getResponseHeaders().add("Retry-After", "1");
          }
          return failures.getOrDefault(times.size(), 200);
        };

    Counters counters = deliver(spooling(spool, server.transport()), runs(3));

    assertThat(server.accepted).isEqualTo(texts(runs(3)));
    assertThat(times.get(4) - times.get(3)).isGreaterThan(SECONDS.toNanos(1) * 99 / 100);
    assertThat(counters.retried()).isEqualTo(5);
  }

  @Test
  void triesAgainAfterATimeOut() {
    server.script =
        request -> {
          Thread.sleep(server.requests.size() == 1 ? 60_000 : 0);
          return 200;
        };

    Counters counters = deliver(spooling(spool, server.transport("timeoutInMillis=300")), runs(1));

    assertThat(server.accepted).containsAll(texts(runs(1)));
    assertThat(counters.retried()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {422, 500})
  void setsAsideAnEventThatIsAlwaysRefused(int status) throws IOException {
    Envelope bad = event(9, "START", "bad");
    server.script = request -> request.body.contains("bad") ? status : 200;
    List<Envelope> events = new ArrayList<>(List.of(bad, event(9, "COMPLETE")));
    events.addAll(runs(2));

    Counters counters = deliver(spooling(spool, server.transport()), events);

    assertThat(server.accepted).containsExactlyInAnyOrderElementsOf(texts(events.subList(1, 6)));
    assertThat(records(spool)).hasSize(1);
    assertThat(records(spool).get(0)).content(UTF_8).contains(text(bad));
    assertThat(records(spool).get(0).toString()).contains("-refused");
    assertThat(counters.dropped()).isOne();
    assertThat(logs.warnings())
        .anyMatch(line -> line.contains("HTTP " + status) && line.contains("set aside"));
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 401, 403, 404})
  void keepsEventsThroughAFaultOfSetUp(int status) {
    List<String> transport = server.transport("auth.type=api_key", "auth.apiKey=hunter2");
    server.script =
        request -> {
          request.reply = "no entry for " + request.header("Authorization");
          return status;
        };
    deliver(spooling(spool, transport), runs(2));
    assertThat(logs.all())
        .contains("HTTP " + status, "credentials", "4 lineage event(s)")
        .doesNotContain("hunter2");

    server.script = request -> 200;
    deliver(spooling(spool, transport), List.of());

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann:hunter2@127.0.0.1:1", "http://ann:hunter2?x@127.0.0.1:1"})
  void complaintAboutAUrlHidesItsPassword(String url) {
    deliver(spooling(spool, List.of("type=http", "url=" + url)), List.of());

    assertThat(logs.all()).contains("transport.url").doesNotContain("hunter2");
  }

  @Test
  void tokenWithALineBreakIsNotQuoted() {
    deliver(
        spooling(spool, server.transport("auth.type=api_key", "auth.apiKey=hunter2\nhunter3")),
        runs(1));

    assertThat(logs.warnings()).isNotEmpty().noneMatch(line -> line.contains("hunter"));
  }

  @Test
  void drainsABacklogSideBySideInEachRunsOrder() {
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    server.script = request -> 401;
    deliver(spooling(spool, server.transport()), runs(100));
    server.script =
        request -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          Thread.sleep(10);
          open.decrementAndGet();
          return 200;
        };

    deliver(spooling(spool, server.transport()), List.of());

    assertThat(most.get()).isBetween(2, 5);
    assertThat(server.accepted).hasSize(200).endsWith(text(event(99, "COMPLETE")));
    for (int run = 0; run < 100; run++) {
      assertThat(server.accepted)
          .containsSubsequence(text(event(run, "START")), text(event(run, "COMPLETE")));
    }
  }

  @Test
  void followsARedirectThatKeepsTheMethod() {
    server.script =
        request -> {
          request.exchange.getResponseHeaders().add("Location", "/moved");
          return request.target().equals("/moved") ? 200 : 308;
        };

    deliver(spooling(spool, server.transport()), runs(1));

    assertThat(server.accepted).isEqualTo(texts(runs(1)));
  }

  @Test
  void goesThroughAProxyUnlessTheHostIsExempt() throws IOException {
    try (Collector proxy = new Collector()) {
      List<String> transport =
          server.transport("proxy.host=127.0.0.1", "proxy.port=" + proxy.port());
      deliver(spooling(spool, transport), runs(1));
      deliver(spooling(spool, transport, "transport.proxy.nonProxyHosts=other|127.*"), runs(2));

      assertThat(proxy.requests)
          .extracting(Collector.Request::target)
          .containsOnly(server.url() + "/api/v1/lineage")
          .hasSize(2);
      assertThat(server.accepted).hasSize(4);
    }
  }

  @Test
  void usesTheJvmsProxyOnlyForAServerThatCannotBeReached() throws IOException {
    try (Collector proxy = new Collector()) {
      ProxySelector before = ProxySelector.getDefault();
      ProxySelector.setDefault(ProxySelector.of(new InetSocketAddress("127.0.0.1", proxy.port())));
      try {
        deliver(spooling(spool, server.transport()), runs(1));
        assertThat(proxy.requests).isEmpty();

        List<String> closed = List.of("type=http", "url=http://127.0.0.1:" + Samples.freePort());
        proxy.script = request -> 403;
        deliver(spooling(spool, closed), runs(2));
        proxy.script = request -> 200;
        deliver(spooling(spool, closed), List.of());
      } finally {
        ProxySelector.setDefault(before);
      }

      assertThat(server.accepted).isEqualTo(texts(runs(1)));
      assertThat(proxy.accepted).isEqualTo(texts(runs(2)));
      assertThat(logs.all()).contains("HTTP 403 through the proxy 127.0.0.1:" + proxy.port());
    }
  }

  @Test
  void acceptsAHostNameWithAnUnderscore() {
    List<String> transport =
        server.transport(
            "url=http://marquez_api:5000",
            "proxy.host=127.0.0.1",
            "proxy.port=" + server.port(),
            "urlParams.a=b");

    deliver(spooling(spool, transport), runs(1));

    assertThat(server.requests)
        .extracting(Collector.Request::target)
        .containsOnly("http://marquez_api:5000/api/v1/lineage?a=b");
  }

  @ParameterizedTest
  @CsvSource({"/runs/1, 2", "/oauth2/sign_in, 0", "http://sso.invalid/start, 0"})
  void seeOtherMeansAcceptedUnlessItLeadsToALogin(String location, long sent) {
    server.script =
        request -> {
          request.exchange.getResponseHeaders().add("Location", location);
          return 303;
        };

    Counters counters = deliver(spooling(spool, server.transport()), runs(1));

    assertThat(counters.sent()).isEqualTo(sent);
    assertThat(counters.dropped()).isZero();
  }

  @Test
  void aServersAnswerStaysTextInTheLogHoweverLongItIs() {
    server.script =
        request -> {
          request.reply = "\u001b[2J\u009b31m\u202eno\u0007" + "x".repeat(5 << 20);
          return 403;
        };

    deliver(spooling(spool, server.transport()), runs(1));

    assertThat(logs.warnings())
        .isNotEmpty()
        .allMatch(line -> line.contains("?[2J?31m?no?") && line.length() < 1_000);
  }

  @Test
  void keepsItsConnectionAlive() {
    Set<InetSocketAddress> clients = ConcurrentHashMap.newKeySet();
    server.script =
        request -> {
          clients.add(request.exchange.getRemoteAddress());
          request.reply = request.body.contains("START") ? "{}" : "";
          return 200;
        };

    deliver(spooling(spool, server.transport()), runs(50));

    assertThat(clients).hasSizeLessThan(20);
  }

  @Test
  void givesUpOnAServerThatStopsReading() throws IOException {
    try (ServerSocket deaf = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Delivery delivery =
            Delivery.open(
                spooling(
                    spool,
                    List.of(
                        "type=http",
                        "url=http://127.0.0.1:" + deaf.getLocalPort(),
                        "timeoutInMillis=100"),
                    "emberline.shutdown.timeout=0s"))) {
      delivery.send(event(0, "START", "x".repeat(24 << 20)));

      await().atMost(Duration.ofMinutes(1)).until(() -> delivery.counters().retried() > 0);
      assertThat(delivery.counters().dropped()).isZero();
    }
  }
}
