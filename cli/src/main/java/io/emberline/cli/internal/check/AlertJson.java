package io.emberline.cli.internal.check;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.emberline.facets.DatasetName;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** An alert as {@code --json} and the webhook give it. */
final class AlertJson {
  /** Always with an offset and whole milliseconds, which every language's parser accepts. */
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private AlertJson() {}

  static ObjectNode of(Alert alert) {
    return of(alert, alert.message());
  }

  static ObjectNode forOthers(Alert alert) {
    return of(alert, alert.messageForOthers());
  }

  private static ObjectNode of(Alert alert, String message) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("kind", alert.kind().name())
            .put(
                "namespace",
                alert.dataset().map(DatasetName::namespace).orElse(alert.application().namespace()))
            .put("name", alert.dataset().map(DatasetName::name).orElse(alert.application().name()))
            .put("runId", alert.runId())
            .put("time", TIME.format(alert.time()))
            .put("message", message)
            .put("application", alert.run().applicationName());
    alert.value().ifPresent(value -> json.put("value", value));
    alert
        .band()
        .ifPresent(
            band ->
                json.put("expected", Math.round(band.expected()))
                    .put("low", Math.round(band.low()))
                    .put("high", Math.round(band.high())));
    return json;
  }
}
