package io.emberline.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Opens a log as text. It may be gzipped, and is UTF-8 unless a byte-order mark says otherwise. */
final class LogText {
  private static final int BUFFER_BYTES = 1 << 16;

  private LogText() {}

  /** Reading throws {@link EOFException} where compressed data is cut off. */
  static Reader open(InputStream raw) throws IOException {
    InputStream bytes = new BufferedInputStream(new Ready(raw, 0), BUFFER_BYTES);
    bytes.mark(2);
    boolean gzipped = (bytes.read() | bytes.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
    bytes.reset();
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(
                gzipped ? new GZIPInputStream(new Ready(bytes, 1), BUFFER_BYTES) : bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE)
            .get();
    String charset = Objects.requireNonNullElse(text.getBOMCharsetName(), UTF_8.name());
    return new InputStreamReader(new Ready(text, 0), charset);
  }

  /**
   * Gives a fixed answer to {@link #available}, which is unreliable on pipes. At 0, a reader hands
   * on what it has without asking for more. At 1, gzip waits for a further member.
   */
  private static final class Ready extends FilterInputStream {
    private final int answer;

    Ready(InputStream in, int answer) {
      super(in);
      this.answer = answer;
    }

    @Override
    public int available() {
      return answer;
    }
  }
}
