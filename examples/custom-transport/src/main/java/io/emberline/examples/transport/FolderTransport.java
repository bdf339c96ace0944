package io.emberline.examples.transport;

import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps the latest event of each type for each run, as {@code <run id>-<type>.json}. */
final class FolderTransport extends Transport {
  private final Path folder;

  FolderTransport(Path folder) {
    this.folder = folder;
  }

  @Override
  public void emit(OpenLineage.RunEvent event) {
    String name = event.getRun().getRunId() + "-" + event.getEventType() + ".json";
    try {
      Files.createDirectories(folder);
      Files.writeString(folder.resolve(name), OpenLineageClientUtils.toJson(event));
    } catch (IOException e) {
      throw new UncheckedIOException(e); // the event then stays in the spool and comes again
    }
  }

  @Override
  public void emit(OpenLineage.DatasetEvent event) {
    throw new UnsupportedOperationException("Only run events are kept");
  }

  @Override
  public void emit(OpenLineage.JobEvent event) {
    throw new UnsupportedOperationException("Only run events are kept");
  }
}
