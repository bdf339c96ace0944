package io.emberline.agent.spi;

import io.emberline.facets.Volume;
import java.util.OptionalLong;

/** The figures that an event log has of one scan or write. */
public interface LoggedResult {
  /** The rows that the scan handed to Spark, or that the write's tasks say they wrote. */
  OptionalLong rows();

  /** The bytes that the write's tasks say they wrote. */
  OptionalLong bytes();

  /**
   * Returns what the driver posted for the node's metric that Spark's UI shows under one of these
   * names.
   */
  OptionalLong metric(String... names);

  /** What Spark's file writer wrote for the statement, under metrics that are in no plan. */
  Volume fileWrites();

  /** Whether {@link #fileWrites} takes in a file without rows. */
  boolean wroteEmptyFile();

  /** The figures of a node that reads through Spark's file reader. */
  default Volume filesRead() {
    return Volume.of(
        rows(), metric("size of files read"), metric("number of files read", "files read"));
  }

  /** The figures of a node that has the metrics of Spark's file writer. */
  default Volume filesWritten() {
    return Volume.of(
        metric("number of output rows"),
        metric("written output", "bytes of written output"),
        metric("number of written files"));
  }
}
