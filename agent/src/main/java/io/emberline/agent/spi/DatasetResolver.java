package io.emberline.agent.spi;

import java.util.List;

/**
 * Teaches Emberline the datasets behind a source or sink that it does not know.
 *
 * <p>Name the implementation in {@code META-INF/services/io.emberline.agent.spi.DatasetResolver}
 * and put its jar on the driver's class path. Resolvers are asked before the built-in connectors,
 * on one thread. They must answer from memory, without calling the storage. What they throw is
 * reported in the run's {@code extractionError} and never reaches the job.
 */
public interface DatasetResolver {
  /** Returns the datasets behind the endpoint, or an empty list if it is of another kind. */
  List<ResolvedDataset> resolve(Endpoint endpoint);
}
