package io.emberline.cli.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.emberline.runs.internal.text.Line;
import io.emberline.runs.internal.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Alerts as one JSON message: {@code text} for Slack and its like, an Adaptive Card for Teams, and
 * {@code alerts} for programs. No name in it becomes a link, a mention or markup.
 */
final class ChatMessage {
  /** Teams takes 28 kB. */
  private static final int MOST_BYTES = 27_000;

  private static final int MOST_ALERTS = 40;
  private static final int LONGEST_LINE = 1_000;
  private static final Pattern MENTION = Pattern.compile("@(?=\\w)");

  private ChatMessage() {}

  /** As many of the latest alerts as fit. Slack would show the card as an empty attachment. */
  static byte[] of(List<Alert> alerts, boolean withCard) {
    for (int shown = Math.min(alerts.size(), MOST_ALERTS); ; shown--) {
      List<Alert> latest = alerts.subList(alerts.size() - shown, alerts.size());
      byte[] json = message(latest, alerts.size(), withCard).toString().getBytes(UTF_8);
      if (json.length <= MOST_BYTES || shown <= 1) {
        return json;
      }
    }
  }

  private static ObjectNode message(List<Alert> shown, int total, boolean withCard) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Emberline: "
            + Units.count(total, "alert")
            + (shown.size() < total ? ", of which these are the last " + shown.size() : ""));
    for (Alert alert : shown) {
      String line =
          alert.kind()
              + " in "
              + alert.run().applicationName()
              + ", "
              + Wording.moment(alert.time())
              + ": "
              + alert.message();
      lines.add(Ascii.truncate(Line.of(line).plain(), LONGEST_LINE, "..."));
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("text", inert(String.join("\n", lines)))
        .put("mrkdwn", false)
        .put("unfurl_links", false);
    if (withCard) {
      json.put("type", "message")
          .putArray("attachments")
          .addObject()
          .put("contentType", "application/vnd.microsoft.card.adaptive")
          .set("content", card(lines));
    }
    json.put("total", total).putArray("alerts").addAll(Lists.transform(shown, AlertJson::of));
    return json;
  }

  /** A TextRun, unlike a TextBlock, is not read as Markdown. */
  private static ObjectNode card(List<String> lines) {
    ObjectNode card =
        JsonNodeFactory.instance.objectNode().put("type", "AdaptiveCard").put("version", "1.2");
    ArrayNode body = card.putArray("body");
    for (String line : lines) {
      body.addObject()
          .put("type", "RichTextBlock")
          .putArray("inlines")
          .addObject()
          .put("type", "TextRun")
          .put("text", line);
    }
    return card;
  }

  /** Slack asks for three escapes. A space of no width breaks Markdown's links and mentions. */
  private static String inert(String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return MENTION.matcher(escaped.replace("](", "]\u200B(")).replaceAll("@\u200B");
  }
}
