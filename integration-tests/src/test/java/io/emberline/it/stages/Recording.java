package io.emberline.it.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdOutputStream;
import io.emberline.it.harness.Jvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Spark's own log of {@link FindingsIT}, in which each job's description says what ails it. */
final class Recording {
  static final Path FILE =
      Jvm.PROJECT.resolve("integration-tests/src/test/resources/findings-log.zstd");
  static final String PLANTED = "Planted: ";

  private Recording() {}

  /** Keeps the one log in a folder, without what it says of this machine. */
  static void keep(Path logs) throws IOException {
    String here = Paths.get("target").toRealPath().toString();
    try (Stream<Path> files = Files.list(logs);
        OutputStream out = new ZstdOutputStream(Files.newOutputStream(FILE), 19)) {
      Path log = files.filter(file -> !file.toString().endsWith(".crc")).findFirst().orElseThrow();
      for (String line : Files.readAllLines(log)) {
        out.write((withoutMachine(line).replace(here, "/data") + "\n").getBytes(UTF_8));
      }
    }
  }

  private static String withoutMachine(String line) throws IOException {
    ObjectNode event = (ObjectNode) new ObjectMapper().readTree(line);
    Stream.of("JVM Information", "Hadoop Properties", "System Properties", "Classpath Entries")
        .filter(event::has)
        .forEach(event::putObject);
    if (event.has("User")) {
      event.put("User", "spark");
    }
    return event.toString();
  }
}
