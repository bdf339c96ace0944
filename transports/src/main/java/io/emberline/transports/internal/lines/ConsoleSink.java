package io.emberline.transports.internal.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.outlet.Sink;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** Prints each event as one line, in one write so that other output cannot split it. */
public final class ConsoleSink implements Sink {
  /** The logger of openlineage-java's console, joined here so that shading leaves it alone. */
  private static final String LOGGER =
      String.join(".", "io", "openlineage", "client", "transports", "ConsoleTransport");

  private final String stream;
  private final Ledger ledger;

  public ConsoleSink(Settings settings, Ledger ledger) {
    this.stream = settings.get(Keys.CONSOLE).name().toLowerCase(Locale.ROOT);
    this.ledger = ledger;
  }

  public String destination() {
    return "the console (" + stream + ")";
  }

  @Override
  public void write(List<Envelope> events) {
    for (Envelope event : events) {
      if (print(event)) {
        ledger.countSent(1);
      } else {
        ledger.drop(1, destination() + " is closed");
      }
    }
  }

  /** Prints without counting, and says whether the stream took the line. */
  public boolean print(Envelope event) {
    if (stream.equals("log")) {
      LoggerFactory.getLogger(LOGGER).info("{}", new String(event.json(), UTF_8));
      return true;
    }
    PrintStream out = stream.equals("stderr") ? System.err : System.out;
    byte[] line = line(event);
    out.write(line, 0, line.length);
    return !out.checkError(); // which also flushes
  }

  static byte[] line(Envelope event) {
    byte[] line = Arrays.copyOf(event.json(), event.json().length + 1);
    line[line.length - 1] = '\n';
    return line;
  }
}
