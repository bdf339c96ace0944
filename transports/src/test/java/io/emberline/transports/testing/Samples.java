package io.emberline.transports.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Delivery;
import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Events and settings for tests. */
public final class Samples {
  private Samples() {}

  public static Envelope event(int run, String type) {
    return event(run, type, "café");
  }

  public static Envelope event(int run, String type, String jobName) {
    UUID id = new UUID(0, run);
    String json =
        "{\"eventTime\":\"2026-01-01T00:00:00Z\",\"producer\":\"urn:test\",\"eventType\":\""
            + type
            + "\",\"run\":{\"runId\":\""
            + id
            + "\"},\"job\":{\"namespace\":\"sales\",\"name\":\""
            + jobName
            + "\"}}";
    return Envelope.of(id, type, "sales", "nightly", json.getBytes(UTF_8));
  }

  /** Returns the ending of a run that changes a table. */
  public static Envelope change(int run, String table, String change) {
    Envelope plain = event(run, "COMPLETE");
    String output =
        "{\"outputs\":[{\"namespace\":\"file\",\"name\":\""
            + table
            + "\",\"facets\":{\"lifecycleStateChange\":{\"lifecycleStateChange\":\""
            + change
            + "\"}}}],";
    byte[] json = (output + text(plain).substring(1)).getBytes(UTF_8);
    return Envelope.of(plain.runId(), "COMPLETE", "sales", "nightly", json);
  }

  /** Returns a START and a COMPLETE for each of so many runs. */
  public static List<Envelope> runs(int count) {
    List<Envelope> events = new ArrayList<>();
    for (int run = 0; run < count; run++) {
      events.add(event(run, "START"));
      events.add(event(run, "COMPLETE"));
    }
    return events;
  }

  public static String text(Envelope event) {
    return new String(event.json(), UTF_8);
  }

  public static List<String> texts(List<Envelope> events) {
    return events.stream().map(Samples::text).collect(Collectors.toList());
  }

  /** Turns {@code key=value} lines into Spark conf. */
  public static Map<String, String> conf(String... lines) {
    Map<String, String> conf = new HashMap<>();
    for (String line : lines) {
      String[] pair = line.split("=", 2);
      conf.put(
          (line.startsWith("emberline.") ? "spark." : "spark.openlineage.") + pair[0], pair[1]);
    }
    return conf;
  }

  public static Settings settings(String... lines) {
    return Settings.load(conf(lines), Map.of());
  }

  /** Returns settings with a spool, and a time-out that a loaded machine will not reach. */
  public static Settings spooling(Path spool, List<String> transport, String... more) {
    List<String> lines =
        new ArrayList<>(List.of("emberline.spool.dir=" + spool, "emberline.shutdown.timeout=60s"));
    transport.forEach(line -> lines.add("transport." + line));
    lines.addAll(List.of(more));
    return settings(lines.toArray(new String[0]));
  }

  /** Acts as one whole application. */
  public static Counters deliver(Settings settings, List<Envelope> events) {
    try (Delivery delivery = Delivery.open(settings)) {
      events.forEach(delivery::send);
      return delivery.counters();
    }
  }

  public static List<Path> records(Path spool) throws IOException {
    try (Stream<Path> files = Files.walk(spool)) {
      return files
          .filter(file -> file.toString().endsWith(".event"))
          .sorted()
          .collect(Collectors.toList());
    }
  }

  public static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
