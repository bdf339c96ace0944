package io.emberline.it.stages;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Shuffles orders twice, first without adaptive execution. Each time an executor dies reading. */
public final class ExecutorLossJob {
  static final int ROWS = 4_000;
  static final int PARTITIONS = 4;

  // Of the executor's JVM: the last shuffle for which it holds output.
  private static volatile String mapped = "";

  private ExecutorLossJob() {}

  public static void main(String[] args) throws IOException {
    String folder = args[0];
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.range(0, ROWS, 1, PARTITIONS).write().parquet(folder + "/source");
      for (String name : List.of("static", "adaptive")) {
        spark.conf().set("spark.sql.adaptive.enabled", name.equals("adaptive"));
        String out = folder + "/" + name;
        spark
            .read()
            .schema("id long")
            .parquet(folder + "/source")
            .select(onId(id -> noteMapped(id, out)))
            .repartition(PARTITIONS, col("id"))
            .select(onId(id -> dieOnce(id, out)))
            .write()
            .parquet(out);
      }
    }
  }

  private static Column onId(UDF1<Long, Long> step) {
    return udf(step, DataTypes.LongType).apply(col("id")).as("id");
  }

  private static long noteMapped(long id, String out) {
    mapped = out;
    return id;
  }

  private static long dieOnce(long id, String out) throws IOException {
    if (mapped.equals(out) && new File(out + ".killed").createNewFile()) {
      Runtime.getRuntime().halt(1);
    }
    return id;
  }
}
