package io.emberline.transports.internal.spool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The datasets of one event, as hashes of their names: a collision only makes an event wait. */
public final class TouchedDatasets {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Its inputs and outputs. */
  public final List<Integer> named;

  /** Its outputs, if it is an ending. */
  public final List<Integer> written;

  /** What it drops or renames. */
  public final List<Integer> removed;

  private TouchedDatasets(JsonNode event, boolean isEnding) {
    List<Integer> all = new ArrayList<>();
    List<Integer> gone = new ArrayList<>();
    for (JsonNode output : event.path("outputs")) {
      all.add(hash(output));
      JsonNode change = output.path("facets").path("lifecycleStateChange");
      if (List.of("DROP", "RENAME").contains(change.path("lifecycleStateChange").asText())) {
        gone.add(hash(output));
      }
      if (change.has("previousIdentifier")) {
        gone.add(hash(change.path("previousIdentifier")));
      }
    }
    written = isEnding ? List.copyOf(all) : List.of();
    removed = List.copyOf(gone);
    event.path("inputs").forEach(input -> all.add(hash(input)));
    named = List.copyOf(all);
  }

  static TouchedDatasets of(SpooledEvent spooled) {
    try {
      Envelope event = spooled.load();
      if (event != null) {
        return new TouchedDatasets(JSON.readTree(event.json()), spooled.isEnding());
      }
    } catch (IOException e) {
      // Sending it will meet the same fault, and report it.
    }
    return new TouchedDatasets(JSON.missingNode(), false);
  }

  private static int hash(JsonNode dataset) {
    return (dataset.path("namespace").asText() + " " + dataset.path("name").asText()).hashCode();
  }
}
