package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A small handle on one undelivered event, which is in a file or else in memory. */
public final class SpooledEvent {
  private static final Pattern FILE_NAME =
      Pattern.compile(
          "(\\d{1,18})-(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})"
              + "-(START|RUNNING|COMPLETE|ABORT|FAIL|OTHER)\\.event");
  private static final int BLOCK_BYTES = 4096;
  private static final int DIGITS = 12;
  private static final int READ_ATTEMPTS = 6;

  final long sequence;
  volatile boolean isPrinted;
  private final long runHigh;
  private final long runLow;
  private final String type;
  private final int length;
  private volatile @Nullable SpoolFolder folder;
  private volatile @Nullable Envelope inMemory;
  private final boolean isAdopted;
  private volatile boolean isSending;
  private @Nullable TouchedDatasets datasets;
  private int failedReads;

  private SpooledEvent(long sequence, UUID runId, String type, int length, boolean isAdopted) {
    this.isAdopted = isAdopted;
    this.sequence = sequence;
    this.runHigh = runId.getMostSignificantBits();
    this.runLow = runId.getLeastSignificantBits();
    this.type = type.intern();
    this.length = length;
  }

  static SpooledEvent inMemory(long sequence, Envelope event, int length) {
    boolean known = FILE_NAME.matcher(fileName(0, event.runId(), event.eventType())).matches();
    SpooledEvent spooled =
        new SpooledEvent(
            sequence, event.runId(), known ? event.eventType() : "OTHER", length, false);
    spooled.inMemory = event;
    return spooled;
  }

  /** Returns null for a file that is no record. */
  static @Nullable SpooledEvent ofFile(SpoolFolder folder, Path file) {
    Matcher name = FILE_NAME.matcher(file.getFileName().toString());
    if (!name.matches()) {
      return null;
    }
    int length = (int) Math.min(file.toFile().length(), Integer.MAX_VALUE);
    SpooledEvent spooled =
        new SpooledEvent(
            Long.parseLong(name.group(1)),
            UUID.fromString(name.group(2)),
            name.group(3),
            length,
            true);
    spooled.folder = folder;
    return spooled;
  }

  public UUID runId() {
    return new UUID(runHigh, runLow);
  }

  /** Says whether another application left it. */
  public boolean isAdopted() {
    return isAdopted;
  }

  public void markSending(boolean sending) {
    isSending = sending;
  }

  boolean isSending() {
    return isSending;
  }

  /** Reads the event the first time that it is asked. */
  public TouchedDatasets datasets() {
    if (datasets == null) {
      datasets = TouchedDatasets.of(this);
    }
    return datasets;
  }

  /** Returns the event, or null if its record is gone or damaged for good. */
  public @Nullable Envelope load() throws IOException {
    Envelope event = inMemory;
    SpoolFolder home = folder;
    if (event != null || home == null) {
      return event;
    }
    try {
      return SpoolRecord.decode(Files.readAllBytes(fileIn(home)));
    } catch (SpoolRecord.Damaged | NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      if (++failedReads < READ_ATTEMPTS) { // it may only be that too many files are open
        throw e;
      }
      return null;
    }
  }

  /** Removes the record, if there is one. */
  public void delete() {
    SpoolFolder home = folder;
    if (home != null) {
      fileIn(home).toFile().delete(); // a record that stays is only sent once more
    }
  }

  void movedTo(SpoolFolder home) {
    folder = home;
    inMemory = null;
  }

  @Nullable SpoolFolder folder() {
    return folder;
  }

  Path fileIn(SpoolFolder home) {
    return home.path.resolve(fileName(sequence, runId(), type));
  }

  boolean isRunning() {
    return type.equals("RUNNING");
  }

  boolean isEnding() {
    return type.equals("COMPLETE") || type.equals("FAIL") || type.equals("ABORT");
  }

  /** A file takes whole blocks. */
  long diskBytes() {
    return folder == null ? 0 : (length / BLOCK_BYTES + 1L) * BLOCK_BYTES;
  }

  long memoryBytes() {
    return folder == null ? length : 0;
  }

  private static String fileName(long sequence, UUID runId, String type) {
    String digits = Long.toString(sequence);
    String padding = "0".repeat(Math.max(0, DIGITS - digits.length()));
    return padding + digits + "-" + runId + "-" + type + ".event";
  }
}
