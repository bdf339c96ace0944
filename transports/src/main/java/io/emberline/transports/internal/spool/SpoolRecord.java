package io.emberline.transports.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32;

/** The bytes of one spooled event, in version 1 of the format that docs/spool.md describes. */
final class SpoolRecord {
  private static final String MAGIC = "emberline-spool 1 ";

  /** The record is torn or corrupt, so that reading it again cannot help. */
  static final class Damaged extends IOException {
    private static final long serialVersionUID = 1;

    Damaged() {
      super("a record is incomplete or corrupt");
    }
  }

  private SpoolRecord() {}

  static byte[] encode(Envelope event) {
    String facts =
        String.join(
            " ",
            event.runId().toString(),
            URLEncoder.encode(event.eventType(), UTF_8),
            URLEncoder.encode(event.rootJobNamespace(), UTF_8),
            URLEncoder.encode(event.rootJobName(), UTF_8));
    byte[] payload = join((facts + "\n").getBytes(UTF_8), event.json(), new byte[] {'\n'});
    String header = MAGIC + payload.length + " " + checksum(payload) + "\n";
    return join(header.getBytes(UTF_8), payload);
  }

  static Envelope decode(byte[] record) throws Damaged {
    int headerEnd = lineEnd(record);
    String header = new String(record, 0, headerEnd, UTF_8);
    if (!header.matches(MAGIC + "\\d{1,9} \\p{XDigit}+")) {
      throw new Damaged();
    }
    String[] fields = header.substring(MAGIC.length()).split(" ", -1);
    int end = headerEnd + 1 + Integer.parseInt(fields[0]);
    byte[] payload = Arrays.copyOfRange(record, headerEnd + 1, Math.min(end, record.length));
    if (end > record.length || !checksum(payload).equals(fields[1])) {
      throw new Damaged();
    }
    int factsEnd = lineEnd(payload);
    try {
      String[] facts = new String(payload, 0, factsEnd, UTF_8).split(" ", -1);
      return Envelope.of(
          UUID.fromString(facts[0]),
          URLDecoder.decode(facts[1], UTF_8),
          URLDecoder.decode(facts[2], UTF_8),
          URLDecoder.decode(facts[3], UTF_8),
          Arrays.copyOfRange(payload, factsEnd + 1, payload.length - 1));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new Damaged();
    }
  }

  private static int lineEnd(byte[] bytes) throws Damaged {
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        return i;
      }
    }
    throw new Damaged();
  }

  private static String checksum(byte[] payload) {
    CRC32 crc = new CRC32();
    crc.update(payload);
    return Long.toHexString(crc.getValue());
  }

  private static byte[] join(byte[]... parts) {
    ByteBuffer joined = ByteBuffer.allocate(Arrays.stream(parts).mapToInt(p -> p.length).sum());
    Arrays.stream(parts).forEach(joined::put);
    return joined.array();
  }
}
