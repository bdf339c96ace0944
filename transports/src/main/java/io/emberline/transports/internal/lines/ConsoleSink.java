package io.emberline.transports.internal.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.event.EventSink;
import io.emberline.transports.internal.log.DeliveryLog;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Prints each event as a line of JSON or as text, in one write so that nothing can split it. */
public final class ConsoleSink implements EventSink {
  /** The logger of openlineage-java's console, joined here so that shading leaves it alone. */
  private static final String LOGGER =
      String.join(".", "io", "openlineage", "client", "transports", "ConsoleTransport");

  private final String stream;
  private final DeliveryLog log;
  private final Optional<ConsoleText> text;

  public ConsoleSink(Settings settings, DeliveryLog log) {
    this.stream = settings.get(Keys.CONSOLE).name().toLowerCase(Locale.ROOT);
    this.log = log;
    this.text =
        settings.get(Keys.CONSOLE_FORMAT) == Keys.ConsoleFormat.TEXT
            ? Optional.of(new ConsoleText())
            : Optional.empty();
  }

  public String destination() {
    return "the console (" + stream + ")";
  }

  @Override
  public void write(List<Envelope> events) {
    write(events, text);
  }

  /** For events that could not be stored: from JSON they can be recovered, and from text not. */
  public EventSink asJson() {
    return events -> write(events, Optional.empty());
  }

  private void write(List<Envelope> events, Optional<ConsoleText> asText) {
    for (Envelope event : events) {
      Optional<String> lines = asText.flatMap(format -> format.of(event.json()));
      if (lines.isPresent() ? printText(lines.get()) : print(event)) {
        log.counters().countSent();
      } else {
        log.drop(1, destination() + " is closed");
      }
    }
  }

  @Override
  public void close(Deadline deadline) {
    text.map(ConsoleText::finish).ifPresent(this::printText);
  }

  /** Prints JSON without counting, and says whether the stream took the line. */
  public boolean print(Envelope event) {
    return printLines(line(event));
  }

  private boolean printText(String lines) {
    return lines.isEmpty() || printLines(lines.getBytes(UTF_8));
  }

  private boolean printLines(byte[] lines) {
    if (stream.equals("log")) {
      LoggerFactory.getLogger(LOGGER).info("{}", new String(lines, UTF_8).strip());
      return true;
    }
    PrintStream out = stream.equals("stderr") ? System.err : System.out;
    out.write(lines, 0, lines.length);
    return !out.checkError(); // which also flushes
  }

  /** Prints to standard output in the form that {@code resend} reads, whatever the settings. */
  public static void printAsJson(Envelope event) {
    byte[] line = line(event);
    System.out.write(line, 0, line.length);
    System.out.flush();
  }

  static byte[] line(Envelope event) {
    byte[] line = Arrays.copyOf(event.json(), event.json().length + 1);
    line[line.length - 1] = '\n';
    return line;
  }
}
