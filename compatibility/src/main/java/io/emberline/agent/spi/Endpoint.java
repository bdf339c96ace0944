package io.emberline.agent.spi;

import java.util.Map;

/** The signatures that 0.1.0 released. */
public interface Endpoint {
  Object connector();

  Map<String, String> options();

  boolean isWrite();
}
