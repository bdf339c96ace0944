package io.emberline.cli.internal.tail;

import io.emberline.cli.internal.input.Event;
import io.emberline.cli.internal.input.EventReader;
import io.emberline.cli.internal.text.Line;
import io.emberline.cli.internal.text.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code tail} command. */
@Command(
    name = "tail",
    description = "Prints each run as it ends, and a summary when its application does.",
    footer = "%nExample:%n  docker logs -f spark 2>&1 | java -jar emberline-cli.jar tail")
public final class TailCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(paramLabel = "FILE", description = "Logs or folders; standard input if none, or -.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-f", "--follow"},
      description = "Keep reading as the files grow or are rotated.")
  private boolean follow;

  @Option(names = "--json", description = "Print the events themselves, one on each line.")
  private boolean json;

  public TailCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (json) {
      // A line escapes control characters as JSON does, so the event's values stay the same.
      read(event -> terminal.print(Line.of(event.text())));
    } else {
      Narrator narrator = new Narrator(terminal);
      read(narrator::accept);
      narrator.finish();
    }
  }

  private void read(Consumer<Event> consumer) {
    EventReader reader = new EventReader(terminal, consumer);
    if (follow) {
      reader.follow(files);
    } else {
      reader.read(files);
    }
  }
}
