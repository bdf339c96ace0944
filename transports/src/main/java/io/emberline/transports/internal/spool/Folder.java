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
public final class Folder {
  final Path path;
  final String destination;
  private final @Nullable Claim claim;

  Folder(Path path, String destination, @Nullable Claim claim) {
    this.path = path;
    this.destination = destination;
    this.claim = claim;
  }

  /** Lists the records, oldest first. */
  public List<Parcel> parcels() throws IOException {
    List<Parcel> parcels = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        Parcel parcel = Parcel.ofFile(this, file);
        if (parcel != null) {
          parcels.add(parcel);
        }
      }
    } catch (NoSuchFileException emptiedAndRemoved) {
      return parcels;
    }
    parcels.sort(Comparator.comparingLong(parcel -> parcel.sequence));
    return parcels;
  }

  public boolean isSetAside() {
    return claim == null;
  }

  /** Removes the folder if it is empty, and else leaves it for another to adopt. */
  public void release() {
    path.toFile().delete();
    if (claim != null) {
      claim.release();
    }
  }
}
