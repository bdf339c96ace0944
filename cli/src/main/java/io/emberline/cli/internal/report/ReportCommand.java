package io.emberline.cli.internal.report;

import io.emberline.cli.internal.exit.Failure;
import io.emberline.cli.internal.input.History;
import io.emberline.cli.internal.input.Period;
import io.emberline.cli.internal.text.Terminal;
import io.emberline.runs.internal.model.Retention;
import io.emberline.runs.internal.model.RunRecord;
import io.emberline.runs.internal.text.Line;
import io.emberline.runs.internal.text.Units;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code report} command. */
@Command(
    name = "report",
    description = "Writes one offline page with the lineage graph, stage timelines and findings.",
    footer = "%nExample:%n  emberline report driver.log -o report.html")
public final class ReportCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(paramLabel = "FILE", description = "Logs or folders; standard input if none, or -.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "The file to write. Default: ${DEFAULT-VALUE}.")
  private Path output = Path.of("report.html");

  @Mixin private Period period = new Period();

  public ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    List<RunRecord> runs = History.read(files, period, Retention.EVERYTHING, terminal);
    Graph graph = new Graph(runs);
    if (!Layout.arrange(graph)) {
      terminal.remark("the graph is too large to draw whole; the page shows it piece by piece");
    }
    try {
      prepareOutput();
      // Unlike Files.newBufferedWriter, this does not fail on half of a surrogate pair.
      try (Writer out =
          new BufferedWriter(
              new OutputStreamWriter(Files.newOutputStream(output), StandardCharsets.UTF_8))) {
        Page.write(new PageData(runs, graph), out);
      }
    } catch (IOException e) {
      throw new Failure("cannot write " + output, e);
    }
    long actions = runs.stream().filter(run -> !run.application()).count();
    terminal.print(
        Line.of("Wrote " + output + ": " + Units.count(actions, "run"))
            .add(", " + Units.count(graph.datasetCount(), "dataset")));
  }

  private void prepareOutput() throws IOException {
    for (Path file : files) {
      if (Files.exists(output) && Files.exists(file) && Files.isSameFile(file, output)) {
        throw new Failure("cannot write " + output + ": it is one of the logs");
      }
    }
    Path folder = output.toAbsolutePath().getParent();
    if (folder != null && Files.notExists(folder)) {
      Files.createDirectories(folder);
    }
  }
}
