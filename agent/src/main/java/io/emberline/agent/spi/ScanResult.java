package io.emberline.agent.spi;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.net.URI;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** A scan that has run. */
public interface ScanResult {
  /** The node of the physical plan; null if the scan was seen only as an RDD. */
  @Nullable SparkPlan node();

  /** The RDD that it read, if that was made. It is never computed here. */
  @Nullable RDD<?> rdd();

  /** The rows that it handed to Spark, if the count is known to cover each partition once. */
  OptionalLong rows();

  /**
   * Gives the rows of each of Spark's partitions, for a source of several datasets. Null if they
   * cannot be told apart.
   */
  @Nullable IntToLongFunction rowsByPartition();

  /**
   * Gives datasets the rows, bytes, files and freshness of a scan by Spark's or Hadoop's file
   * reader.
   *
   * @param owner says to which of several datasets a file belongs, or null if to none
   */
  List<Dataset> withFiles(List<Dataset> datasets, Function<URI, @Nullable DatasetName> owner);

  default List<Dataset> withFiles(Dataset dataset) {
    return withFiles(List.of(dataset), file -> dataset.name());
  }

  /** Credits the rows to a sole dataset, and to none of several. */
  default List<Dataset> withRows(List<Dataset> datasets) {
    return Dataset.sharing(datasets, rows());
  }
}
