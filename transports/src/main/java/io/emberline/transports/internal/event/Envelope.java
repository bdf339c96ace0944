package io.emberline.transports.internal.event;

import java.util.UUID;

/** One serialised event, with the few facts that delivery needs without parsing it. */
public final class Envelope {
  private final UUID runId;
  private final String eventType;
  private final String rootJobNamespace;
  private final String rootJobName;
  private final byte[] json;

  private Envelope(
      UUID runId, String eventType, String rootJobNamespace, String rootJobName, byte[] json) {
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
    return new Envelope(runId, eventType, rootJobNamespace, rootJobName, json);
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
}
