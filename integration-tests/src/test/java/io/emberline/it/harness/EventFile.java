package io.emberline.it.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the file transport's file as it grows. */
public final class EventFile {
  static final String MARKER = "end-of-watch";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path file;
  private int offset;

  public EventFile(Path file) {
    this.file = file;
  }

  /** Returns every run in the file. */
  public Runs all() {
    List<JsonNode> events = new ArrayList<>();
    EventFile fromStart = new EventFile(file);
    while (fromStart.readUpToMarker(events)) {
      // Markers are left out.
    }
    return new Runs(events);
  }

  /** Adds the new events before the next marker's ending, and returns whether that was reached. */
  boolean readUpToMarker(List<JsonNode> events) {
    if (!Files.exists(file)) {
      return false;
    }
    try (RandomAccessFile input = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[(int) input.length() - offset];
      input.seek(offset);
      input.readFully(bytes);
      for (int start = 0, end = 0; end < bytes.length; end++) {
        if (bytes[end] == '\n') {
          JsonNode event = JSON.readTree(bytes, start, end - start);
          offset += end + 1 - start;
          start = end + 1;
          if (!event.at("/inputs/0/name").asText().endsWith(MARKER)) {
            events.add(event);
          } else if (!event.get("eventType").asText().equals("START")) {
            return true;
          }
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
