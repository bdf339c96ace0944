package io.emberline.agent.internal.lineage.scans;

import io.emberline.agent.spi.ScanResult;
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

/** A scan that was seen only as an RDD without parents. */
public final class RddScan implements ScanResult {
  private final RDD<?> leaf;
  private final OptionalLong rows;

  public RddScan(RDD<?> leaf, OptionalLong rows) {
    this.leaf = leaf;
    this.rows = rows;
  }

  @Override
  public @Nullable SparkPlan node() {
    return null;
  }

  @Override
  public RDD<?> rdd() {
    return leaf;
  }

  @Override
  public OptionalLong rows() {
    return rows;
  }

  @Override
  public @Nullable IntToLongFunction rowsByPartition() {
    return null;
  }

  @Override
  public List<Dataset> withFiles(
      List<Dataset> datasets, Function<URI, @Nullable DatasetName> owner) {
    List<Dataset> counted = FileTally.measure(this, List.of(leaf), datasets, owner);
    return counted != null ? counted : withRows(datasets);
  }
}
