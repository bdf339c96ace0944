package io.emberline.cli.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.emberline.facets.internal.text.Line;
import io.emberline.facets.internal.text.Units;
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

  /** Which fields a server can take. */
  enum Form {
    EVERYTHING,
    /** Slack would show the card as an empty attachment. */
    WITHOUT_CARD,
    /** Google Chat refuses a message with a field that it does not know. */
    TEXT_ONLY
  }

  private ChatMessage() {}

  /** As many of the latest alerts as fit. */
  static byte[] of(List<Alert> alerts, Form form) {
    for (int shown = Math.min(alerts.size(), MOST_ALERTS); ; shown--) {
      List<Alert> latest = alerts.subList(alerts.size() - shown, alerts.size());
      byte[] json = message(latest, alerts.size(), form).toString().getBytes(UTF_8);
      if (json.length <= MOST_BYTES || shown <= 1) {
        return json;
      }
    }
  }

  private static ObjectNode message(List<Alert> shown, int total, Form form) {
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
              + alert.messageForOthers();
      lines.add(Ascii.truncate(Line.of(line).plain(), LONGEST_LINE, "..."));
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    String text = withoutLinks(String.join("\n", lines));
    if (form == Form.TEXT_ONLY) {
      // Its server may not know Slack's escapes, so angle brackets give way to their like.
      return json.put("text", text.replace('<', '‹').replace('>', '›'));
    }
    json.put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
        .put("mrkdwn", false)
        .put("unfurl_links", false);
    if (form == Form.EVERYTHING) {
      json.put("type", "message")
          .putArray("attachments")
          .addObject()
          .put("contentType", "application/vnd.microsoft.card.adaptive")
          .set("content", card(lines));
    }
    json.put("total", total)
        .putArray("alerts")
        .addAll(Lists.transform(shown, AlertJson::forOthers));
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

  /** A space of no width breaks Markdown's links and mentions. */
  private static String withoutLinks(String text) {
    return MENTION.matcher(text.replace("](", "]\u200B(")).replaceAll("@\u200B");
  }
}
