package io.emberline.cli.internal.input;

import java.io.IOException;
import java.io.Reader;

/** Cuts text into lines as it arrives, and holds no line beyond the limit. */
final class LineSplitter {
  private static final int CHUNK_CHARS = 1 << 13;

  private final Lines next;
  private final InputProblems problems;
  private StringBuilder line = new StringBuilder();
  private long length;
  private long number = 1;

  LineSplitter(Lines next, InputProblems problems) {
    this.next = next;
    this.problems = problems;
  }

  /** What was read before a failure is still passed on. */
  void read(Reader in) throws IOException {
    char[] buffer = new char[CHUNK_CHARS];
    try {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        split(new String(buffer, 0, count));
      }
    } catch (IOException e) {
      finish();
      throw e;
    }
    finish();
  }

  private void split(String chunk) {
    int start = 0;
    for (int end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      append(chunk.substring(start, end));
      endLine();
      start = end + 1;
    }
    append(chunk.substring(start));
  }

  private void append(String piece) {
    length += piece.length();
    if (length <= LineLimit.CHARS) {
      line.append(piece);
    }
  }

  private void endLine() {
    String text = length <= LineLimit.CHARS ? line.toString() : null;
    line = new StringBuilder();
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
