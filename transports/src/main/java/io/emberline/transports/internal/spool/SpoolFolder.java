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
  private static final String ADDRESS = "address-";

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
    return path.toString().endsWith("-refused");
  }

  /** Says whether the events were left for an address, whatever the credentials were. */
  boolean isFor(String address) {
    return Files.exists(path.resolve(ADDRESS + address));
  }

  void markAsFor(String address) {
    try {
      OwnerOnly.write(path.resolve(ADDRESS + address), new byte[0]);
    } catch (IOException e) {
      // The folder is then cleaned away by its age alone.
    }
  }

  /** Removes the folder if it holds no event, and else leaves it for another to adopt. */
  public void release() {
    String[] left = path.toFile().list();
    if (left != null && left.length == 1 && left[0].startsWith(ADDRESS)) {
      path.resolve(left[0]).toFile().delete();
    }
    path.toFile().delete();
    if (lock != null) {
      lock.release();
    }
  }
}
