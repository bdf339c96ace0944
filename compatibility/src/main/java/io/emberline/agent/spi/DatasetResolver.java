package io.emberline.agent.spi;

import java.util.List;

/** The signatures that 0.1.0 released. */
public interface DatasetResolver {
  List<ResolvedDataset> resolve(Endpoint endpoint);
}
