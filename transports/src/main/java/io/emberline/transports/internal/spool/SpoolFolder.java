package io.emberline.transports.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A folder of records: one application's events for one destination, or those set aside. */
public final class SpoolFolder {
  private static final String ADDRESS = "address-";
  private static final String PASSED_OVER = "passed-over";

  final Path path;
  final String destination;
  private final @Nullable FolderLock lock;
  private @Nullable SpoolAddress mark;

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

  /** Says whether the events were left by a driver with this address and these credentials. */
  public boolean isFor(String identity) {
    return destination.equals(Spool.fingerprint(identity));
  }

  /** Returns the address that the folder has recorded, if any. */
  Optional<SpoolAddress> address() {
    return names().stream()
        .filter(name -> name.matches(ADDRESS + "\\p{XDigit}+"))
        .findFirst()
        .map(name -> new SpoolAddress(name.substring(ADDRESS.length()), label(name)));
  }

  private String label(String name) {
    try {
      return Files.readString(path.resolve(name)).strip();
    } catch (IOException e) {
      return "";
    }
  }

  Path fileOf(SpoolAddress address) {
    return path.resolve(ADDRESS + address.digest);
  }

  void markAsFor(SpoolAddress address) {
    mark = address;
    String name = ADDRESS + address.digest;
    try {
      if (label(name).isEmpty()) {
        OwnerOnly.write(fileOf(address), (address.label + "\n").getBytes(UTF_8));
        names().stream()
            .filter(other -> other.startsWith(ADDRESS) && !other.equals(name))
            .forEach(this::delete);
      }
    } catch (IOException e) {
      // The folder's name still tells it from those of other destinations.
    }
  }

  void markAsPassedOver() {
    try {
      OwnerOnly.write(path.resolve(PASSED_OVER), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean wasPassedOver() {
    return names().contains(PASSED_OVER);
  }

  /** Makes the folder, which is new or which a cleaner of temporary files has removed. */
  void create() throws IOException {
    Files.createDirectories(path, OwnerOnly.folder(path));
    if (mark != null) {
      markAsFor(mark);
    }
  }

  List<String> names() {
    String[] names = path.toFile().list();
    return names == null ? List.of() : List.of(names);
  }

  /** Removes the folder if it holds no event or open run, and else leaves it for another. */
  public void release() {
    List<String> left = names();
    if (left.stream()
        .allMatch(
            n -> n.equals(PASSED_OVER) || n.startsWith(ADDRESS) || n.startsWith(RunNotes.ALIVE))) {
      left.forEach(this::delete);
      path.toFile().delete();
    }
    if (lock != null) {
      lock.release();
    }
  }

  private void delete(String name) {
    path.resolve(name).toFile().delete();
  }
}
