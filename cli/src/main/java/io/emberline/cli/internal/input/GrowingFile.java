package io.emberline.cli.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Waits at a file's end for more. It ends only when the file is truncated or replaced. */
final class GrowingFile extends InputStream {
  private static final long POLL_MILLIS = 100;

  private final Path path;
  private final @Nullable Object identity;
  private final InputStream in;
  private long position;

  /** Waits for the file to exist. */
  GrowingFile(Path path) throws IOException {
    while (Files.notExists(path)) {
      pause();
    }
    this.path = path;
    this.identity = attributes(path).fileKey();
    this.in = Files.newInputStream(path);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (true) {
      // Asked first, so that the last lines written before a rotation are still read.
      boolean superseded = isSuperseded();
      int count = in.read(into, offset, length);
      if (count >= 0) {
        position += count;
        return count;
      }
      if (superseded) {
        return -1;
      }
      pause();
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean isSuperseded() throws IOException {
    try {
      BasicFileAttributes now = attributes(path);
      return !Objects.equals(now.fileKey(), identity)
          || (now.isRegularFile() && now.size() < position);
    } catch (NoSuchFileException e) {
      return false; // Moved away, and its writer may still be adding to it.
    }
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class);
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
