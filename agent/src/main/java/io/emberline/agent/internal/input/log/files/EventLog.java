package io.emberline.agent.internal.input.log.files;

import java.io.Serializable;
import java.util.List;

/** The files that hold the events of one attempt of one application, in their order. */
public final class EventLog implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String path;
  private final LogPart[] parts;

  EventLog(String path, List<LogPart> parts) {
    this.path = path;
    this.parts = parts.toArray(new LogPart[0]);
  }

  /** The file, or the folder of a rolling log. */
  public String path() {
    return path;
  }

  /** When it was last written, or copied. No event in it is later. */
  public long modifiedMillis() {
    return parts().stream().mapToLong(part -> part.modifiedMillis).max().orElse(0);
  }

  List<LogPart> parts() {
    return List.of(parts);
  }
}
