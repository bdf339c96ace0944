package io.emberline.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.agent.internal.input.log.ReplayCommand;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;

/** One finished replay, in the tests' own JVM. */
public final class Replayed {
  public final int status;
  public final String err;
  public final Runs runs;

  private Replayed(int status, String err, Runs runs) {
    this.status = status;
    this.err = err;
    this.runs = runs;
  }

  public static Path newFolder() {
    try {
      return Files.createTempDirectory(Paths.get("target"), "replay").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a Spark that runs the listener and also writes an event log to {@code logs}. */
  public static SparkApp logging(Path logs, String... settings) {
    String[] all = Arrays.copyOf(settings, settings.length + 4);
    String[] own = {"spark.eventLog.enabled", "true", "spark.eventLog.dir", logs.toString()};
    System.arraycopy(own, 0, all, settings.length, own.length);
    return SparkApp.with(all);
  }

  public static Replayed of(Object... arguments) throws IOException {
    return with(Map.of(), arguments);
  }

  public static Replayed with(Map<String, String> settings, Object... arguments)
      throws IOException {
    SparkApp.stopRunning();
    Path home = newFolder();
    SparkConf conf = new SparkConf(false);
    SparkApp.defaults(home).forEach(conf::set);
    settings.forEach(conf::set);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        ReplayCommand.run(
            Arrays.stream(arguments).map(Object::toString).collect(Collectors.toList()),
            conf,
            new PrintStream(err, true, UTF_8));
    return new Replayed(
        status, err.toString(UTF_8), new EventFile(home.resolve("events.jsonl")).all());
  }
}
