package io.emberline.agent.spi;

import java.util.Map;

/** One place that a query reads from or writes to, as Spark's plan has it. */
public interface Endpoint {
  /**
   * Returns the connector's own object: a {@code BaseRelation} for a V1 read, a {@code
   * CreatableRelationProvider} for a V1 write, or a V2 {@code Table}.
   */
  Object connector();

  /** Returns the options of the read or write, where Spark keeps them. Keys ignore letter case. */
  Map<String, String> options();

  boolean isWrite();
}
