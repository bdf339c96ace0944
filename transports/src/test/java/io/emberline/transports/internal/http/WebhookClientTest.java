package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.emberline.transports.testing.Collector;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookClientTest {
  private static final byte[] MESSAGE = "{}".getBytes(UTF_8);

  @AutoClose final Collector chat = new Collector();
  @AutoClose final Collector proxy = new Collector();

  WebhookClientTest() throws IOException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "127.0.0.1 | '' | true",
        "127.0.0.1 | 27.0.0.1, 10.0.0.0/8, 127.0.0.1:1 | true",
        "127.0.0.1 | * | false",
        "127.0.0.1 | example.com, 127.0.0.0/8 | false",
        "127.0.0.1 | 127.0.0.1:PORT | false",
        "localhost | host | true",
        "localhost | .LocalHost | false"
      })
  void goesThroughTheProxyUnlessTheHostIsExempt(String host, String exempt, boolean proxied) {
    Map<String, String> environment =
        Map.of(
            "http_proxy",
            "127.0.0.1:" + proxy.port(),
            "NO_PROXY",
            exempt.replace("PORT", "" + chat.port()));

    new WebhookClient("http://" + host + ":" + chat.port() + "/in", environment).post(MESSAGE);

    assertThat(proxy.accepted).hasSize(proxied ? 1 : 0);
    assertThat(chat.accepted).hasSize(proxied ? 0 : 1);
  }

  @Test
  void logsInToTheProxyForATunnelThatHidesThePath() throws IOException {
    List<String> heard = new ArrayList<>();
    try (ServerSocket tunnel = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
      tunnel.setSoTimeout(60_000);
      WebhookClient client =
          new WebhookClient(
              "https://127.0.0.1:" + chat.port() + "/s3cret",
              Map.of("HTTPS_PROXY", "http://ann:p%40ss@127.0.0.1:" + tunnel.getLocalPort()));
      CompletableFuture<WebhookClient.Reply> reply =
          CompletableFuture.supplyAsync(() -> client.post(MESSAGE));
      for (String answer : List.of("407 Who\r\nProxy-Authenticate: Basic realm=\"x\"", "403 No")) {
        try (Socket socket = tunnel.accept()) {
          BufferedReader in =
              new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
          heard.add(
              in.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n")));
          socket
              .getOutputStream()
              .write(
                  ("HTTP/1.1 " + answer + "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
                      .getBytes(UTF_8));
        }
      }
      assertThat(reply.join().words).contains("403").doesNotContain("p%40ss", "p@ss");
    }

    assertThat(heard.get(1))
        .startsWith("CONNECT 127.0.0.1:" + chat.port())
        .contains(Base64.getEncoder().encodeToString("ann:p@ss".getBytes(UTF_8)))
        .doesNotContain("s3cret");
  }

  @Test
  void namesABadProxyWithoutItsPassword() {
    assertThatThrownBy(
            () ->
                new WebhookClient(
                    chat.url(), Map.of("HTTP_PROXY", "socks5://ann:hunter2@127.0.0.1")))
        .hasMessage("HTTP_PROXY must be an address such as http://proxy:3128");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "channel_is_archived | channel_is_archived",
        "{\"error\": {\"code\": 400, \"message\": \"No such space\"}} | No such space",
        "<pre>Cannot POST /in/s3cret</pre> | Cannot POST ***",
        "bad token t0ken/more= for s3cret | bad token ***/***= for ***"
      })
  void givesTheServersReasonWithoutTheAddress(String body, String reason) {
    chat.script =
        request -> {
          request.reply = body;
          return 404;
        };

    assertThat(
            new WebhookClient(chat.url() + "/in/s3cret?k=t0ken%2Fmore%3D", Map.of())
                .post(MESSAGE)
                .words)
        .isEqualTo("it answered with status 404 (" + reason + ")");
  }

  @Test
  void readsADateInRetryAfter() {
    chat.script =
        request -> {
          request.exchange.getResponseHeaders().set("Retry-After", "Fri, 1 Jan 2100 00:00:00 GMT");
          return 429;
        };

    assertThat(new WebhookClient(chat.url(), Map.of()).post(MESSAGE).retryAfter)
        .isGreaterThan(Duration.ofDays(365));
  }
}
