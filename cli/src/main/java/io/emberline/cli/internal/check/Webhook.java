package io.emberline.cli.internal.check;

import com.google.common.collect.Comparators;
import io.emberline.cli.internal.check.ChatMessage.Form;
import io.emberline.cli.internal.exit.Failure;
import io.emberline.facets.internal.text.Units;
import io.emberline.transports.internal.http.WebhookClient;
import io.emberline.transports.internal.http.WebhookClient.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Posts alerts to a chat's webhook. The URL is a secret, so messages name only its host. */
final class Webhook {
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int ATTEMPTS = 3;
  private static final int BAD_REQUEST = 400;
  private static final int TIMED_OUT = 408;
  private static final int TOO_MANY_REQUESTS = 429;

  private final WebhookClient client;

  Webhook(String url, Map<String, String> environment) {
    try {
      client = new WebhookClient(url, environment);
    } catch (IllegalArgumentException badAddress) {
      throw new Failure(String.valueOf(badAddress.getMessage()));
    }
  }

  static Webhook inVariable(String name, Map<String, String> environment) {
    // What is no name may well be the URL, expanded by the shell.
    if (!name.matches("[A-Za-z_]\\w*")) {
      throw new Failure("--webhook-env needs the name of a variable, without a $");
    }
    String url = environment.getOrDefault(name, "");
    if (url.isBlank()) {
      throw new Failure("the variable " + name + " of --webhook-env is not set");
    }
    return new Webhook(url, environment);
  }

  /** Returns what went wrong, if the alerts did not arrive. */
  Optional<String> post(List<Alert> alerts) throws InterruptedException {
    Form form = form();
    Duration waited = Duration.ZERO;
    for (int attempt = 1; ; attempt++) {
      Reply reply = client.post(ChatMessage.of(alerts, form));
      if (reply.status == BAD_REQUEST && form != Form.TEXT_ONLY) {
        form = Form.TEXT_ONLY; // it may be as strict as Google Chat, or a relay to it
        reply = client.post(ChatMessage.of(alerts, form));
      }
      if (reply.status / 100 == 2) {
        return Optional.empty();
      }
      String trouble = "cannot post the alerts to " + client.host() + ": " + reply.words;
      boolean isInvitedBack = reply.retryAfter.compareTo(Duration.ZERO) > 0;
      if (!mayPass(reply.status) || (attempt >= ATTEMPTS && !isInvitedBack)) {
        return Optional.of(trouble);
      }
      Duration pause = Comparators.max(reply.retryAfter, PAUSE.multipliedBy(attempt));
      waited = waited.plus(pause);
      if (waited.compareTo(PATIENCE) > 0) {
        return Optional.of(
            trouble + ", and asked for a wait of " + Units.duration(reply.retryAfter.toMillis()));
      }
      Thread.sleep(pause.toMillis() + 1);
    }
  }

  private Form form() {
    String host = client.host().toLowerCase(Locale.ROOT);
    if (host.equals("chat.googleapis.com")) {
      return Form.TEXT_ONLY;
    }
    return host.endsWith(".slack.com") ? Form.WITHOUT_CARD : Form.EVERYTHING;
  }

  private static boolean mayPass(int status) {
    return status == 0 || status / 100 == 5 || status == TIMED_OUT || status == TOO_MANY_REQUESTS;
  }
}
