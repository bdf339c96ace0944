package io.emberline.cli.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Turns a log into UTF-8 bytes, judging by its first bytes and never by its name. */
final class Decoding {
  private static final int SIGNATURE_LENGTH = 4;
  private static final Map<String, String> UNSUPPORTED =
      Map.of("PK\003\004", "zip", "(\265/\375", "zstd", "\3757zX", "xz", "BZh9", "bzip2");

  private Decoding() {}

  static InputStream toUtf8(InputStream raw) throws IOException {
    PushbackInputStream in = new Peekable(raw);
    byte[] first = in.readNBytes(SIGNATURE_LENGTH);
    in.unread(first);
    String signature = new String(first, ISO_8859_1);
    if (signature.startsWith("\037\213")) {
      return toUtf8(new GZIPInputStream(new AlwaysMore(in), 1 << 16));
    }
    if (UNSUPPORTED.containsKey(signature)) {
      throw new IOException(
          "it is packed with " + UNSUPPORTED.get(signature) + "; unpack it first");
    }
    // Windows PowerShell saves redirected output as UTF-16.
    if (signature.matches("(?s)\377\376..|[^\\x00]\\x00[^\\x00]\\x00")) {
      return transcode(in, UTF_16LE);
    }
    if (signature.matches("(?s)\376\377..|\\x00[^\\x00]\\x00[^\\x00]")) {
      return transcode(in, UTF_16BE);
    }
    return in;
  }

  private static InputStream transcode(InputStream in, Charset charset) throws IOException {
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(in, charset))
        .setCharset(UTF_8)
        .get();
  }

  /** Hands back the bytes peeked at without waiting for more, which may be slow to come. */
  private static final class Peekable extends PushbackInputStream {
    Peekable(InputStream in) {
      super(in, SIGNATURE_LENGTH);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int peeked = buf.length - pos;
      return super.read(into, offset, peeked > 0 ? Math.min(peeked, length) : length);
    }
  }

  /**
   * GZIPInputStream looks for a further member only if bytes are ready, as on a pipe they aren't.
   */
  private static final class AlwaysMore extends PushbackInputStream {
    AlwaysMore(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
