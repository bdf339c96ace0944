package io.emberline.agent.internal.input.log.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Steps through the lines of a file in bounded memory. Unlike a {@code Reader}, it hands out every
 * whole line before the place where a compressed file breaks off, and decodes only on request.
 */
final class LogLines implements Closeable {
  static final int MAX_LINE_BYTES = 64 << 20;

  private static final int HEAD_BYTES = 160;

  private final InputStream input;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;
  private int nextStart;
  private int filled;
  private boolean isTooLong;
  private boolean isTerminated;

  LogLines(InputStream input) {
    this.input = input;
  }

  /** Moves to the next line, and returns false if there is none. */
  boolean advance() throws IOException {
    start = nextStart;
    end = start;
    isTooLong = false;
    while (true) {
      while (end < filled && buffer[end] != '\n') {
        end++;
      }
      isTerminated = end < filled;
      if (isTerminated || !fill()) {
        nextStart = isTerminated ? end + 1 : end;
        return isTerminated || end > start;
      }
    }
  }

  private boolean fill() throws IOException {
    if (filled == buffer.length) {
      makeRoom();
    }
    int count = input.read(buffer, filled, buffer.length - filled);
    filled += Math.max(count, 0);
    return count >= 0;
  }

  private void makeRoom() {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, filled - start);
      filled -= start;
      start = 0;
    } else if (buffer.length < MAX_LINE_BYTES) {
      buffer = Arrays.copyOf(buffer, buffer.length * 2);
    } else {
      isTooLong = true;
      filled = HEAD_BYTES;
    }
    end = filled;
  }

  /** The line's first bytes, one character each. */
  String head() {
    return new String(buffer, start, Math.min(end - start, HEAD_BYTES), ISO_8859_1);
  }

  /** The line from its first brace on, which leaves out a byte order mark. */
  String json() {
    int from = start + Math.max(head().indexOf('{'), 0);
    return new String(buffer, from, end - from, UTF_8);
  }

  /** Whether the line was over the limit, so that only its head is known. */
  boolean isTooLong() {
    return isTooLong;
  }

  boolean isTerminated() {
    return isTerminated;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
