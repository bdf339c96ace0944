package io.emberline.transports.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.UUID;
import java.util.stream.Stream;

/** One serialised event, with the few facts that delivery needs without parsing it. */
public final class Envelope {
  private final UUID runId;
  private final String eventType;
  private final String rootJobNamespace;
  private final String rootJobName;
  private final byte[] json;
  private final Object origin;

  private Envelope(
      UUID runId,
      String eventType,
      String rootJobNamespace,
      String rootJobName,
      byte[] json,
      Object origin) {
    this.origin = origin;
    this.runId = runId;
    this.eventType = eventType;
    this.rootJobNamespace = rootJobNamespace;
    this.rootJobName = rootJobName;
    this.json = json;
  }

  /**
   * Wraps UTF-8 JSON that holds no line break. The array is not copied and must not change. The
   * root job gives the default key of a Kafka message.
   */
  public static Envelope of(
      UUID runId, String eventType, String rootJobNamespace, String rootJobName, byte[] json) {
    return new Envelope(runId, eventType, rootJobNamespace, rootJobName, json, new Object());
  }

  /** Wraps the bytes of any OpenLineage event, and takes the facts from their parsed form. */
  public static Envelope read(JsonNode event, byte[] json) {
    JsonNode root =
        Stream.of("/run/facets/parent/root/job", "/run/facets/parent/job", "/job")
            .map(event::at)
            .filter(job -> job.has("name"))
            .findFirst()
            .orElse(event.path("dataset"));
    return of(
        uuid(event.at("/run/runId").asText()),
        event.path("eventType").asText("OTHER"),
        root.path("namespace").asText(),
        root.path("name").asText(),
        json);
  }

  /** Delivery needs the id only to keep a run's order, so any stable stand-in will do. */
  private static UUID uuid(String text) {
    try {
      return UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }
  }

  /** Returns this event as what a transformer made of another. */
  public Envelope madeFrom(Envelope original) {
    return new Envelope(runId, eventType, rootJobNamespace, rootJobName, json, original.origin);
  }

  /** Returns a token that an event shares with all that is made from it. */
  public Object origin() {
    return origin;
  }

  public boolean isEnding() {
    return eventType.equals("COMPLETE") || eventType.equals("FAIL") || eventType.equals("ABORT");
  }

  public UUID runId() {
    return runId;
  }

  public String eventType() {
    return eventType;
  }

  public String rootJobNamespace() {
    return rootJobNamespace;
  }

  public String rootJobName() {
    return rootJobName;
  }

  /** Returns the event itself, not a copy. */
  public byte[] json() {
    return json;
  }

  @Override
  public String toString() {
    return "the " + eventType + " event of run " + runId;
  }
}
