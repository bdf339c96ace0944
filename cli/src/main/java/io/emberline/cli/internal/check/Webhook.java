package io.emberline.cli.internal.check;

import io.emberline.cli.internal.exit.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Posts alerts to a chat's webhook. The URL is a secret, so messages name only its host. */
final class Webhook {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final int ATTEMPTS = 3;
  private static final int TOO_MANY_REQUESTS = 429;

  private final URI url;

  Webhook(String text) {
    url =
        parse(text.strip())
            .filter(uri -> uri.getHost() != null && uri.getPort() <= 0xFFFF)
            .filter(uri -> String.valueOf(uri.getScheme()).matches("(?i)https?"))
            .orElseThrow(
                () -> new Failure("--webhook needs a URL that begins with https:// or http://"));
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** Returns what went wrong, if the alerts did not arrive. */
  Optional<String> post(List<Alert> alerts) throws InterruptedException {
    byte[] message = ChatMessage.of(alerts, !url.getHost().endsWith(".slack.com"));
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json; charset=utf-8")
            .POST(HttpRequest.BodyPublishers.ofByteArray(message))
            .build();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    String fault = "";
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Thread.sleep(attempt * PAUSE.toMillis());
      try {
        // Only the status counts. A body that never ends must not hold the pipeline.
        HttpResponse<InputStream> answer =
            client.send(request, HttpResponse.BodyHandlers.ofInputStream());
        answer.body().close();
        int status = answer.statusCode();
        if (status / 100 == 2) {
          return Optional.empty();
        }
        fault = "it answered with status " + status;
        if (status / 100 != 5 && status != TOO_MANY_REQUESTS) {
          break;
        }
      } catch (IOException e) {
        fault = e.getMessage() == null ? "no connection" : e.getMessage();
      }
    }
    return Optional.of("cannot post the alerts to " + url.getHost() + ": " + fault);
  }
}
