package io.emberline.agent.spi;

import org.apache.spark.SparkContext;

/** The application in which a connector runs. Its methods may be called from any thread. */
public interface ConnectorHost {
  SparkContext spark();

  /** Whether a setting, named without {@code spark.openlineage.}, is true. */
  boolean isSet(String key);

  /** Makes a run of a commit that happened outside any SQL execution. */
  void announce(DetachedCommit commit);

  /** Runs a callback from the connector's library, so that its failure is only a warning. */
  void guard(String purpose, Runnable callback);
}
