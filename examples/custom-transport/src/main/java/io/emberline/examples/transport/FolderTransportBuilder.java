package io.emberline.examples.transport;

import io.openlineage.client.transports.Transport;
import io.openlineage.client.transports.TransportBuilder;
import io.openlineage.client.transports.TransportConfig;

/** Offers {@code transport.type=folder}; it is found through {@code META-INF/services}. */
public final class FolderTransportBuilder implements TransportBuilder {
  @Override
  public String getType() {
    return "folder";
  }

  @Override
  public TransportConfig getConfig() {
    return new FolderConfig();
  }

  @Override
  public Transport build(TransportConfig config) {
    return new FolderTransport(((FolderConfig) config).folder());
  }
}
