package io.emberline.it.runs;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.nio.file.Paths;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Past a limit, detail goes and is named; datasets and statistics stay. */
class LimitsIT {
  @RegisterExtension static SparkApp spark = SparkApp.with("spark.emberline.event.maxSize", "40k");

  @Test
  void oversizedEventKeepsItsStatistics() {
    String[] columns = IntStream.range(0, 300).mapToObj(n -> "id c" + n).toArray(String[]::new);
    String source = spark.parquet("source", spark.session().range(0, 5, 1, 1).selectExpr(columns));
    String out = spark.path("out");

    Run run = spark.watch(() -> spark.read(source).write().parquet(out)).only("COMPLETE");

    assertThat(run.ending().toString()).hasSizeLessThan(40 * 1024).doesNotContain("inputFields");
    assertThat(run.problems()).singleElement().asString().contains("column lineage");
    assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(run.writes()).isEqualTo(Map.of(out, onDisk(out)));
  }

  @Test
  void deeplyNestedSchemaIsCut() {
    DataType type = DataTypes.LongType;
    for (int level = 0; level < 60; level++) {
      type = new StructType().add("inner", type);
    }
    Dataset<Row> nested =
        spark
            .session()
            .read()
            .schema((StructType) type)
            .json(Paths.get(spark.path("x")).getParent().toString());

    Run run = spark.watch(nested::count).only("COMPLETE");

    assertThat(run.problems()).singleElement().asString().contains("past 50 levels");
    assertThat(run.reads().values()).containsExactly(Figures.of(0, 0, 0));
  }
}
