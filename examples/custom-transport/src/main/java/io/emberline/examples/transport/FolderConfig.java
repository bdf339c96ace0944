package io.emberline.examples.transport;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.openlineage.client.transports.TransportConfig;
import java.nio.file.Path;

/** The keys under {@code spark.openlineage.transport.}, which Jackson fills in. */
public final class FolderConfig implements TransportConfig {
  @JsonProperty("path")
  private String folder = "lineage";

  Path folder() {
    return Path.of(folder);
  }
}
