package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.guard.Deadline;
import io.emberline.agent.internal.spark.Calls;
import io.emberline.agent.internal.spark.Member;
import java.time.Duration;
import java.util.OptionalLong;
import org.slf4j.LoggerFactory;

/** Reads a snapshot's new manifests, for the one figure that its summary does not give. */
final class DataFiles {
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final Member IO = Member.method("io");
  private static final Member FILE_SIZE = Member.method("fileSizeInBytes");

  private DataFiles() {}

  /** Empty if the manifests cannot be read in time, or are gone. */
  static OptionalLong addedBytes(Object table, long snapshotId) {
    try {
      return OptionalLong.of(Deadline.within(LIMIT, () -> sum(table, snapshotId)));
    } catch (Exception e) {
      LoggerFactory.getLogger(DataFiles.class).debug("Cannot read snapshot {}", snapshotId, e);
      return OptionalLong.empty();
    }
  }

  private static long sum(Object table, long snapshotId) throws ReflectiveOperationException {
    long bytes = 0;
    Object snapshot = Calls.on(table, "snapshot", snapshotId);
    for (Object file : (Iterable<?>) Calls.on(snapshot, "addedDataFiles", IO.get(table))) {
      bytes += FILE_SIZE.get(file, Long.class);
    }
    return bytes;
  }
}
