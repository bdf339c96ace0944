package io.emberline.cli.internal.input;

import io.emberline.cli.internal.exit.Failure;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file, a folder or standard input, as the user named it. */
final class LogSource {
  private static final Path STANDARD_INPUT = Path.of("-");

  private final Path path;

  LogSource(Path path) {
    this.path = path;
  }

  /** No path at all means standard input. */
  static List<LogSource> of(List<Path> paths) {
    return (paths.isEmpty() ? List.of(STANDARD_INPUT) : paths)
        .stream().map(LogSource::new).collect(Collectors.toList());
  }

  Path path() {
    return path;
  }

  boolean isStandardInput() {
    return path.equals(STANDARD_INPUT);
  }

  boolean isFolder() {
    return !isStandardInput() && Files.isDirectory(path);
  }

  /** Itself, or the files directly in the folder, by name. Fails if it cannot be read. */
  List<LogSource> files() {
    try {
      if (isFolder()) {
        try (Stream<Path> inside = Files.list(path)) {
          return inside
              .filter(Files::isRegularFile)
              .sorted()
              .map(LogSource::new)
              .collect(Collectors.toList());
        }
      }
      if (!isStandardInput()) {
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
      }
      return List.of(this);
    } catch (IOException e) {
      if (path.toString().matches("[a-z][a-z0-9]+:/.*")) {
        throw new Failure(
            "cannot read " + path + ": only local files are read; copy it or pipe it in");
      }
      throw new Failure("cannot read " + path, e);
    }
  }

  @Override
  public String toString() {
    return isStandardInput() ? "standard input" : path.toString();
  }
}
