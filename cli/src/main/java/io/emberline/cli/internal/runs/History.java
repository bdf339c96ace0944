package io.emberline.cli.internal.runs;

import io.emberline.cli.internal.input.EventReader;
import io.emberline.cli.internal.text.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads whole logs into their runs. */
public final class History {
  private History() {}

  /** Every run, in the order in which they ended. */
  public static List<Run> read(List<Path> logs, Detail detail, Terminal terminal) {
    Map<String, Run> byId = new LinkedHashMap<>();
    new EventReader(
            terminal,
            event -> {
              if (event.hasRun()) {
                Run run = Run.of(event, detail);
                byId.merge(run.id(), run, Run::merge);
              }
            })
        .read(logs);
    List<Run> runs = new ArrayList<>(byId.values());
    runs.sort(Comparator.comparing(Run::lastSeen));
    return runs;
  }
}
