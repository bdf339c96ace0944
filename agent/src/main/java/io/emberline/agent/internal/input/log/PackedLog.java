package io.emberline.agent.internal.input.log;

import io.emberline.transports.internal.event.Envelope;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A log's events, compressed for the way from an executor to the driver, which sends them. */
final class PackedLog implements Serializable {
  private static final long serialVersionUID = 1L;

  final LogOutcome outcome;
  private final byte[] events;

  /** Takes a replay, which gives its events to whom it is told and then returns its outcome. */
  PackedLog(Function<Consumer<Envelope>, LogOutcome> replay) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(packed)))) {
      outcome = replay.apply(event -> write(event, out));
      out.writeBoolean(false);
    }
    events = packed.toByteArray();
  }

  private static void write(Envelope event, DataOutputStream out) {
    try {
      out.writeBoolean(true);
      out.writeUTF(event.runId().toString());
      out.writeUTF(event.eventType());
      out.writeUTF(event.rootJobNamespace());
      out.writeUTF(event.rootJobName());
      out.writeInt(event.json().length);
      out.write(event.json());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void unpack(Consumer<Envelope> destination) throws IOException {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(events))))) {
      while (in.readBoolean()) {
        destination.accept(
            Envelope.of(
                UUID.fromString(in.readUTF()),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readNBytes(in.readInt())));
      }
    }
  }
}
