package io.emberline.it.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a Delta table's own log says of its commits. */
final class DeltaLog {
  private DeltaLog() {}

  static long lastVersion(String table) {
    long version = -1;
    while (Files.exists(file(table, version + 1))) {
      version++;
    }
    return version;
  }

  /** Returns the data files that first appear in this version, measured on disk. */
  static Figures added(String table, long version) {
    Set<Path> files = adds(table, version);
    for (long earlier = 0; earlier < version; earlier++) {
      files.removeAll(adds(table, earlier));
    }
    return Figures.ofParquet(files);
  }

  static void assertLastWrittenBy(Run run, String table) {
    long version = lastVersion(table);
    assertThat(run.writes()).isEqualTo(Map.of(table, added(table, version)));
    assertThat(run.versionWritten(table)).isEqualTo(Long.toString(version));
  }

  private static Set<Path> adds(String table, long version) {
    Set<Path> files = new HashSet<>();
    try {
      for (String line : Files.readAllLines(file(table, version))) {
        JsonNode path = new ObjectMapper().readTree(line).at("/add/path");
        if (path.isTextual()) {
          files.add(Paths.get(table).resolve(URI.create(path.asText()).getPath()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  private static Path file(String table, long version) {
    return Paths.get(table, "_delta_log", String.format("%020d.json", version));
  }
}
