package io.emberline.cli.internal.resend;

import io.emberline.cli.internal.exit.ExitCode;
import io.emberline.cli.internal.exit.Failure;
import io.emberline.cli.internal.input.EventReader;
import io.emberline.cli.internal.input.Period;
import io.emberline.cli.internal.text.Terminal;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Resend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code resend} command. */
@Command(
    name = "resend",
    description = {
      "Sends a spool, or the events in a log, to a destination.",
      "The destination may also come from openlineage.yml or OPENLINEAGE_ variables."
    },
    footer = "%nExample:%n  emberline resend driver.log --url http://localhost:5000")
public final class ResendCommand implements Callable<Integer> {
  private static final Pattern IN_SPOOL = Pattern.compile("lock-\\w*|v\\d+-\\p{XDigit}{16}-\\w+");

  private final Terminal terminal;

  @Parameters(
      paramLabel = "SOURCE",
      description = "Logs, folders of logs, or spool folders; standard input if none, or -.")
  private List<Path> sources = new ArrayList<>();

  @Option(
      names = "--spool",
      description = "Send the spool that spark.emberline.spool.dir names, or the default one.")
  private boolean configuredSpool;

  @Option(names = "--refused", description = "Also send the events that a spool has set aside.")
  private boolean refused;

  @Mixin private Destination destination = new Destination();

  @Mixin private Period period = new Period();

  public ResendCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Settings settings = destination.settings(terminal.environment());
    List<Path> spools = new ArrayList<>();
    List<Path> logs = new ArrayList<>();
    sources.forEach(source -> (isSpool(source) ? spools : logs).add(source));
    if (configuredSpool && spools.isEmpty()) {
      spools.add(Resend.spoolFolder(settings));
    }
    if (!spools.isEmpty() && period.isLimited()) {
      throw new Failure("--since and --last choose from logs; a spool is always sent whole");
    }
    Tally tally = new Tally();
    try {
      if (spools.isEmpty() || !logs.isEmpty()) {
        LogSender sender = new LogSender(settings, tally);
        new EventReader(terminal, period, sender::add).read(logs);
        sender.flush();
      }
      spools.forEach(spool -> tally.add(send(spool, settings)));
    } catch (IllegalArgumentException badSetting) {
      throw new Failure(String.valueOf(badSetting.getMessage()));
    }
    terminal.printVerdict(tally.lines());
    return tally.allArrived() ? ExitCode.OK : ExitCode.NEGATIVE;
  }

  private Resend.Report send(Path spool, Settings settings) {
    try {
      return Resend.spool(spool, refused, settings);
    } catch (IOException e) {
      throw new Failure("cannot read the spool " + spool, e);
    }
  }

  private static boolean isSpool(Path source) {
    if (!Files.isDirectory(source)) {
      return false;
    }
    if (isPartOfSpool(source)) {
      throw new Failure(source + " is a part of a spool; name the folder above it");
    }
    try (Stream<Path> entries = Files.list(source)) {
      return entries.anyMatch(ResendCommand::isPartOfSpool);
    } catch (IOException e) {
      throw new Failure("cannot read " + source, e);
    }
  }

  private static boolean isPartOfSpool(Path path) {
    return IN_SPOOL.matcher(String.valueOf(path.getFileName())).matches();
  }
}
