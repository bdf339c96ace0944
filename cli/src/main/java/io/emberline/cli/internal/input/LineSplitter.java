package io.emberline.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Cuts UTF-8 bytes into lines as they arrive, and holds no line beyond the limit. */
final class LineSplitter {
  private final Lines next;
  private final Problems problems;
  private ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long length;
  private long number = 1;

  LineSplitter(Lines next, Problems problems) {
    this.next = next;
    this.problems = problems;
  }

  /** What was read before a failure is still passed on. */
  void read(InputStream in) throws IOException {
    byte[] buffer = new byte[1 << 16];
    try {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        split(buffer, count);
      }
    } catch (IOException e) {
      finish();
      throw e;
    }
    finish();
  }

  private void split(byte[] buffer, int count) {
    int start = 0;
    for (int i = 0; i < count; i++) {
      if (buffer[i] == '\n') {
        append(buffer, start, i);
        endLine();
        start = i + 1;
      }
    }
    append(buffer, start, count);
  }

  private void append(byte[] buffer, int from, int to) {
    length += to - from;
    if (length <= LineLimit.BYTES) {
      line.write(buffer, from, to - from);
    }
  }

  private void endLine() {
    String text = length <= LineLimit.BYTES ? line.toString(UTF_8) : null;
    line = new ByteArrayOutputStream();
    length = 0;
    if (text == null) {
      problems.longLine(number);
    } else {
      next.line(number, text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
    }
    number++;
  }

  private void finish() {
    if (length > 0) {
      endLine();
    }
    next.end();
  }
}
