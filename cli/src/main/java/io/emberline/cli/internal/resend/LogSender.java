package io.emberline.cli.internal.resend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.cli.internal.input.Event;
import io.emberline.runs.internal.model.Name;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Resend;
import io.emberline.transports.internal.event.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Sends the events of a log unchanged and in order, holding one batch at a time. */
final class LogSender {
  private static final long BATCH_BYTES = 16L << 20;

  private final List<Envelope> batch = new ArrayList<>();
  private final Settings settings;
  private final Tally tally;
  private long bytes;

  LogSender(Settings settings, Tally tally) {
    this.settings = settings;
    this.tally = tally;
  }

  void add(Event event) {
    Envelope envelope = envelope(event);
    batch.add(envelope);
    bytes += envelope.json().length;
    if (bytes >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() {
    if (tally.isStuck()) {
      // A later event must not arrive without the earlier ones of its run.
      tally.addUntried(batch.size());
    } else {
      tally.add(Resend.events(batch.iterator(), settings));
    }
    batch.clear();
    bytes = 0;
  }

  private static Envelope envelope(Event event) {
    JsonNode json = event.json();
    Name root =
        Stream.of("/run/facets/parent/root/job", "/run/facets/parent/job", "/job")
            .map(json::at)
            .filter(job -> job.has("name"))
            .findFirst()
            .map(Name::of)
            .orElseGet(() -> Name.of(json.path("dataset")));
    return Envelope.of(
        runId(json.at("/run/runId").asText()),
        json.path("eventType").asText("OTHER"),
        root.namespace(),
        root.name(),
        event.text().getBytes(UTF_8));
  }

  /** Delivery needs the id only to keep a run's order, so any stable stand-in will do. */
  private static UUID runId(String text) {
    try {
      return UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }
  }
}
