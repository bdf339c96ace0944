package io.emberline.it.files;

import static io.emberline.it.harness.Figures.dataFiles;
import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which paths are one dataset, and what it is called. */
class DatasetNamesIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  private Run count(String... paths) {
    return spark.watch(() -> spark.read(paths).groupBy("status").count().collectAsList()).only();
  }

  @Test
  void partitionFoldersAreTheirRootAndListedAsItsSubset() {
    String root = spark.parquet("orders", spark.orders(), "region");

    Run run = count(root + "/region=r1");

    assertThat(run.reads()).isEqualTo(Map.of(root, onDisk(root + "/region=r1")));
    assertThat(run.input(root).at("/inputFacets/subset/inputCondition/locations"))
        .extracting(JsonNode::asText)
        .containsExactly(root + "/region=r1");
    assertThat(count(root + "/region=r1", root + "/region=r2").reads())
        .isEqualTo(Map.of(root, onDisk(root + "/region=r1").plus(onDisk(root + "/region=r2"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-01-31", "2025/01/31", "202501", "day=1/hour=2"})
  void writingOnePartitionNamesItsRoot(String partition) {
    String root = spark.path("daily");

    Run run = spark.watch(() -> spark.orders().write().parquet(root + "/" + partition)).only();

    assertThat(run.writes()).isEqualTo(Map.of(root, onDisk(root)));
    assertThat(run.jobName()).endsWith("_daily");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "region=*/*.parquet",
        "*",
        "region=r[0-3]",
        "{region=r0,region=r1,region=r2,region=r3}"
      })
  void wildcardsBelowOneRootAreThatRoot(String pattern) {
    String root = spark.parquet("orders", spark.orders(), "region");

    assertThat(count(root + "/" + pattern).reads()).isEqualTo(Map.of(root, onDisk(root)));
  }

  private String copyOfOneFile(String name, int rows) throws IOException {
    Path part =
        dataFiles(spark.parquet("parts-of-" + rows, spark.orders(rows, 1))).iterator().next();
    Path copy = Paths.get(spark.path(name));
    Files.createDirectories(copy.getParent());
    return Files.copy(part, copy).toString();
  }

  @Test
  void separateFilesOfOneFolderStaySeparate() throws IOException {
    String first = copyOfOneFile("drop/first.parquet", 10);
    String second = copyOfOneFile("drop/second.parquet", 20);
    Map<String, Figures> each = Map.of(first, onDisk(first), second, onDisk(second));

    assertThat(
            spark
                .watch(() -> spark.read(first).union(spark.read(second)).collectAsList())
                .only()
                .reads())
        .isEqualTo(each);
    assertThat(count(first, second).reads()).isEqualTo(each);
  }

  @Test
  void rowsOfATaskThatReadTwoDatasetsAreCreditedToNeither() {
    String first = spark.parquet("first", spark.orders(10, 1));
    String second = spark.parquet("second", spark.orders(20, 1));
    spark.set("spark.sql.files.minPartitionNum", 1);

    assertThat(count(first, second).reads())
        .isEqualTo(
            Map.of(first, onDisk(first).withoutRows(), second, onDisk(second).withoutRows()));
  }

  @Test
  void manyFilesAreTheirFolder() throws IOException {
    Path first = Paths.get(copyOfOneFile("drop/0.parquet", 10));
    for (int n = 1; n <= 100; n++) {
      Files.copy(first, first.resolveSibling(n + ".parquet"));
    }
    String folder = first.getParent().toString();
    spark.set("spark.sql.sources.parallelPartitionDiscovery.threshold", 1000);

    assertThat(count(dataFiles(folder).stream().map(Path::toString).toArray(String[]::new)).reads())
        .isEqualTo(Map.of(folder, onDisk(folder)));
  }

  @Test
  void spacesAndAccentsAreNotEscaped() {
    String source = spark.parquet("données 100% brutes", spark.orders());
    String out = spark.path("売上 2024");

    Run run = spark.watch(() -> spark.read(source).write().parquet(out)).only();

    assertThat(run.reads()).containsOnlyKeys(source);
    assertThat(run.writes()).containsOnlyKeys(out);
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://nn:8020, hdfs://nn:8020, /",
    "s3a://bucket, s3://bucket, ''",
    "s3n://key:secret@bucket, s3://bucket, ''",
    "gs://bucket, gs://bucket, ''",
    "abfs://box@account.invalid, abfss://box@account.invalid, ''",
    "wasbs://box@account.invalid, wasbs://box@account.invalid, ''"
  })
  void remoteStoresAreNamedAsTheReferenceDoes(String store, String namespace, String slash) {
    String scheme = URI.create(store).getScheme();
    spark
        .session()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs." + scheme + ".impl", DisguisedFileSystem.class.getName());
    String source = spark.parquet("source", spark.orders());
    String out = spark.path("out");

    Runs runs = spark.watch(() -> spark.read(store + source).write().parquet(store + out));

    assertThat(runs.only().reads()).isEqualTo(Map.of(slash + source.substring(1), onDisk(source)));
    assertThat(runs.only().writes()).isEqualTo(Map.of(slash + out.substring(1), onDisk(out)));
    assertThat(runs.only().ending().get("outputs").findValuesAsText("namespace"))
        .containsOnly(namespace);
    assertThat(runs.text()).doesNotContain("secret");
  }

  @Test
  void schemaHasNestedFieldsAndComments() {
    spark.sql(
        "CREATE TABLE nested (id BIGINT COMMENT 'the key', tags MAP<STRING, ARRAY<STRUCT<price: DECIMAL(9,2)>>>) USING parquet");

    Run run = spark.watch(() -> spark.session().table("nested").collectAsList()).only();

    assertThat(
            run.input(spark.tablePath("nested"))
                .at("/facets/schema/fields")
                .toString()
                .replace('"', '\''))
        .isEqualTo(
            "[{'name':'id','type':'long','description':'the key'},{'name':'tags','type':'map','fields':["
                + "{'name':'key','type':'string'},{'name':'value','type':'array','fields':["
                + "{'name':'_element','type':'struct','fields':[{'name':'price','type':'decimal(9,2)'}]}]}]}]");
  }
}
