package io.emberline.it.cluster;

import io.emberline.it.harness.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where {@code integration-tests/cluster} has put the programs and jars of the scenarios. */
final class Installation {
  private static final Path ROOT = Paths.get(System.getProperty("cluster.installation"));

  /** The Spark distribution that jobs are submitted to, with its own Python. */
  static final Path SPARK = ROOT.resolve("spark-" + System.getProperty("cluster.spark"));

  private Installation() {}

  static Path program(String product, String name) {
    return ROOT.resolve(product).resolve("bin").resolve(name);
  }

  static Path sparkHome() {
    return SPARK.resolve("lib/python3.11/site-packages/pyspark");
  }

  static List<String> hadoopJars() {
    try (Stream<Path> jars = Files.list(ROOT.resolve("hadoop"))) {
      return jars.map(Path::toString).sorted().collect(Collectors.toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a folder for a server or a job. It stays, with the logs, until the next build cleans. */
  static Path newFolder(String name) {
    try {
      Path parent =
          Files.createDirectories(Jvm.PROJECT.resolve("integration-tests/target/cluster"));
      return Files.createTempDirectory(parent, name + "-").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
