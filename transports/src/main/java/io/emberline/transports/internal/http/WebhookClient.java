package io.emberline.transports.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.settings.internal.Redactor;
import io.emberline.transports.internal.log.BadSetting;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Posts JSON to an address that is itself a secret, so nothing from here holds more than its host.
 */
public final class WebhookClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int REASON_LENGTH = 200;
  private static final int SHORTEST_SECRET = 4;

  /** What came of one attempt. */
  public static final class Reply {
    /** Zero if there was no answer. */
    public final int status;

    /** For how long the server asked to be left alone. */
    public final Duration retryAfter;

    /** The status and the server's own reason, or why there was no answer. */
    public final String words;

    private Reply(int status, Duration retryAfter, String words) {
      this.status = status;
      this.retryAfter = retryAfter;
      this.words = words;
    }
  }

  private final URL url;
  private final Proxies proxies;

  /** Throws an {@link IllegalArgumentException}, fit to be shown, for a bad address or proxy. */
  public WebhookClient(String address, Map<String, String> environment) {
    url =
        HttpAddress.parse(address.strip())
            .filter(
                parsed ->
                    parsed.toString().matches("\\p{Graph}+")
                        && parsed.getHost().matches("[\\w.:\\[\\]-]+"))
            .orElseThrow(
                () ->
                    new BadSetting("the webhook needs a URL that begins with https:// or http://"));
    proxies = Proxies.ofEnvironment(environment, url);
  }

  public String host() {
    return url.getHost();
  }

  public Reply post(byte[] json) {
    HttpPoster poster = new HttpPoster(proxies, TIMEOUT);
    try {
      HttpPoster.Answer answer =
          poster.post(url, Map.of("Content-Type", "application/json; charset=utf-8"), json);
      String reason = safe(reasonIn(new String(answer.body, UTF_8)));
      return new Reply(
          answer.status,
          answer.retryAfter,
          "it answered with status "
              + answer.status
              + answer.via
              + (reason.isEmpty() ? "" : " (" + reason + ")"));
    } catch (IOException e) {
      return new Reply(
          0, Duration.ZERO, safe(Objects.requireNonNullElse(e.getMessage(), "no connection")));
    } finally {
      poster.close();
    }
  }

  /** Slack answers with a word, Google Chat and Teams with JSON, and a gateway with a page. */
  private static String reasonIn(String body) {
    try {
      JsonNode json = new ObjectMapper().readTree(body);
      return Stream.of("/error/message", "/message", "/error")
          .map(json::at)
          .filter(JsonNode::isTextual)
          .map(JsonNode::asText)
          .findFirst()
          .orElse(body);
    } catch (JsonProcessingException notJson) {
      return body.replaceAll("<[^<>]*+>", " ");
    }
  }

  /** A server may quote the address, whole or in parts, and escaped in its own way. */
  private String safe(String text) {
    String secret = url.getFile() + " " + Objects.toString(url.getUserInfo(), "");
    String masked =
        Stream.concat(
                Stream.of(url.getFile(), url.getPath()).filter(whole -> whole.length() > 1),
                Arrays.stream((secret + " " + HttpAddress.decode(secret)).split("[^\\w-]+", -1))
                    .filter(part -> part.length() >= SHORTEST_SECRET))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .reduce(text, (rest, part) -> rest.replace(part, Redactor.MASK))
            .replaceAll("\\s+", " ")
            .strip();
    return masked.length() <= REASON_LENGTH ? masked : masked.substring(0, REASON_LENGTH) + "...";
  }
}
