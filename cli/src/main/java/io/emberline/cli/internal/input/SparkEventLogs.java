package io.emberline.cli.internal.input;

import io.emberline.cli.internal.exit.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the logs that Spark's history server reads, which hold no OpenLineage events. */
final class SparkEventLogs {
  private static final Pattern RECORD =
      Pattern.compile("\\{ ?\"Event\" ?: ?\"(?:SparkListener|DBC|org\\.apache\\.spark\\.)");

  /** The endings that Spark gives its codecs. The lz4 tool uses Spark's, with another format. */
  private static final Pattern CODEC =
      Pattern.compile(".*\\.(?:zstd|snappy|lzf)(?:\\.inprogress|\\.compact)?");

  private static final String LZ4_HEADER = "LZ4Block";
  private static final String ROLLING_FOLDER = "eventlog_v2_";

  private SparkEventLogs() {}

  static boolean beginsOne(String firstLine) {
    return RECORD.matcher(firstLine).lookingAt() || firstLine.startsWith(LZ4_HEADER);
  }

  /** For a file that is not text. */
  static boolean isNamedAsOne(Path file) {
    return CODEC.matcher(String.valueOf(file.getFileName())).matches();
  }

  /** Whether this is the folder of a rolling log, or has such folders. */
  static boolean rollIn(Path folder) throws IOException {
    try (Stream<Path> inside = Files.list(folder)) {
      return Stream.concat(Stream.of(folder), inside)
          .anyMatch(path -> String.valueOf(path.getFileName()).startsWith(ROLLING_FOLDER));
    }
  }

  /** Says what the source is, with the command that makes events from it. */
  static Failure refusal(LogSource source) {
    String version = SparkEventLogs.class.getPackage().getImplementationVersion();
    String path = source.isStandardInput() ? "LOG" : "file:" + source.path().toAbsolutePath();
    return new Failure(
            source
                + (Files.isDirectory(source.path())
                    ? " holds Spark event logs"
                    : " is a Spark event log")
                + ", not OpenLineage events. Spark can make the events from it:")
        .suggesting(
            "spark-submit --class io.emberline.agent.Replay emberline-spark"
                + (version == null ? "" : "-" + version)
                + ".jar "
                + quoted(path)
                + " | emberline tail");
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
