package io.emberline.transports.internal.spool;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A folder of records: one application's events for one destination, or those set aside. */
public final class SpoolFolder {
  final Path path;
  final String destination;
  private final @Nullable FolderLock lock;

  SpoolFolder(Path path, String destination, @Nullable FolderLock lock) {
    this.path = path;
    this.destination = destination;
    this.lock = lock;
  }

  /** Lists the records, oldest first. */
  public List<SpooledEvent> events() throws IOException {
    List<SpooledEvent> events = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        SpooledEvent spooled = SpooledEvent.ofFile(this, file);
        if (spooled != null) {
          events.add(spooled);
        }
      }
    } catch (NoSuchFileException emptiedAndRemoved) {
      return events;
    }
    events.sort(Comparator.comparingLong(spooled -> spooled.sequence));
    return events;
  }

  public boolean isSetAside() {
    return lock == null;
  }

  /** Removes the folder if it is empty, and else leaves it for another to adopt. */
  public void release() {
    path.toFile().delete();
    if (lock != null) {
      lock.release();
    }
  }
}
