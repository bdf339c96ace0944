package io.emberline.it.stages;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Replayed;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetOutputCommitter;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each finding on a real job that has its fault, and not on the nearest job that is sound. Tasks
 * sleep, so eight slots are real on any machine. With {@code -Demberline.record=true} it renews the
 * log for {@link RecordedFindingsIT}.
 */
@Tag("slow")
class FindingsIT {
  static final String NOTHING = "nothing";

  private static final Path LOGS = Replayed.newFolder();
  private static final int SLOTS = 8;

  @RegisterExtension
  static SparkApp spark =
      Replayed.logging(
          LOGS,
          "spark.eventLog.compress",
          "false",
          "spark.eventLog.rolling.enabled",
          "false",
          "spark.master",
          "local[" + SLOTS + "]",
          "spark.sql.shuffle.partitions",
          String.valueOf(SLOTS),
          "spark.sql.extensions",
          "io.delta.sql.DeltaSparkSessionExtension",
          "spark.sql.catalog.spark_catalog",
          "org.apache.spark.sql.delta.catalog.DeltaCatalog",
          "spark.databricks.delta.snapshotPartitions",
          "1");

  private static String source;

  /** 80 rows in 8 files. */
  private Dataset<Row> orders;

  /** A committer that takes as long as one that renames files on an object store. */
  public static final class SlowCommitter extends ParquetOutputCommitter {
    public SlowCommitter(org.apache.hadoop.fs.Path path, TaskAttemptContext task)
        throws IOException {
      super(path, task);
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      sleep(6_000);
      super.commitJob(job);
    }
  }

  @BeforeEach
  void readOrders() {
    if (source == null) {
      source = spark.parquet("orders", spark.orders(80, SLOTS));
    }
    orders = spark.read(source);
  }

  @AfterAll
  static void record() throws IOException {
    if (Boolean.getBoolean("emberline.record")) {
      SparkApp.stopRunning();
      Recording.keep(LOGS);
    }
  }

  @Test
  void skew() {
    Dataset<Row> keyed = orders.selectExpr("id", "if(id < 70, 0, id) shop");

    assertFinds(
        "SKEW",
        paused(keyed.repartition(SLOTS, col("shop")), "110"),
        "frequent or null value of shop");
    assertSound(paused(keyed.repartition(SLOTS), "110"));
  }

  @Test
  void straggler() {
    assertFinds(
        "STRAGGLER",
        paused(orders, "if(id = 33, 7500, 0)"),
        "scan orders",
        "read 10 rows against a median of 10");
    assertSound(paused(orders, "if(id % 10 = 3, 6000, 0)"));
  }

  @Test
  void fewTasksAfterCoalesce() {
    JsonNode finding =
        assertFinds("FEW_TASKS", paused(orders, "80").coalesce(1), "1 task on 8 slots", "coalesce");

    assertThat(finding.get("recoverableMillis").asLong()).isGreaterThanOrEqualTo(80 * 80 * 7 / 8);
    assertSound(paused(orders, "80").repartition(1));
  }

  @Test
  void fewTasksInAWindow() {
    Dataset<Row> spread = orders.repartition(SLOTS, col("id"));

    assertFinds(
        "FEW_TASKS",
        paused(orders.selectExpr("rank() over (order by id) id"), "80 + id * 0"),
        "window without partitions");
    assertSound(
        paused(spread.selectExpr("rank() over (partition by id order by id) id"), "80 + id * 0"));
  }

  @Test
  void fewTasksInAJdbcRead() throws SQLException {
    String url = "jdbc:h2:mem:findings";
    try (Connection database = DriverManager.getConnection(url);
        Statement statement = database.createStatement()) {
      statement.execute("CREATE TABLE sales AS SELECT x id FROM system_range(0, 79)");
      DataFrameReader sales =
          spark.session().read().format("jdbc").option("url", url).option("dbtable", "sales");

      assertFinds(
          "FEW_TASKS", paused(sales.load(), "80"), "sales in 1 JDBC partition", "partitionColumn");
      sales.option("partitionColumn", "id").option("lowerBound", 0).option("upperBound", 80);
      assertSound(paused(sales.option("numPartitions", SLOTS).load(), "80"));
    }
  }

  @Test
  void fewTasksInAFileThatCannotBeSplit() {
    String zipped = spark.path("zipped");
    orders.select("id").coalesce(1).write().option("compression", "gzip").csv(zipped);
    Dataset<Row> lines = spark.session().read().schema("id long").csv(zipped);

    assertFinds("FEW_TASKS", paused(lines, "80"), "zipped has 1 file", "gzip");
    assertSound(paused(lines.repartition(SLOTS), "80"));
  }

  @Test
  void driverInTheCommit() {
    assertSound(() -> orders.write().parquet(spark.path("quick")));
    spark.set("spark.sql.parquet.output.committer.class", SlowCommitter.class.getName());

    assertFinds(
        "DRIVER",
        () -> orders.write().parquet(spark.path("slow")),
        "more executors will not help",
        "The commit took");
  }

  @Test
  void smallFiles() {
    Dataset<Row> rows = spark.orders(200, 2);
    String many = spark.path("many");
    String few = spark.path("few");

    assertFinds(
        "SMALL_FILES", () -> rows.write().partitionBy("id").json(many), "wrote 200 files", many);
    assertSound(() -> rows.write().partitionBy("region").json(few));
    assertFinds(
        "SMALL_FILES",
        spark.session().read().option("recursiveFileLookup", true).text(many),
        "read 200 files",
        many);
    assertSound(spark.session().read().text(few));
  }

  @Test
  void fanOutCountsRowsOnceThoughASortSamplesThem() {
    Dataset<Row> sales = spark.read(spark.parquet("sales", spark.orders()));
    Dataset<Row> left = sales.select("region", "id");

    assertFinds(
        "FAN_OUT",
        left.join(sales.select("region", "profit"), "region").orderBy("profit"),
        "on region",
        "250,000 rows from 1,000 and 1,000");
    assertSound(left.join(sales.select("id", "profit"), "id"));
  }

  @Test
  void missedBroadcast() {
    spark.set("spark.sql.autoBroadcastJoinThreshold", -1);
    Dataset<Row> large = spark.session().range(0, 800_000, 1, SLOTS).selectExpr("id % 80 id");

    assertFinds(
        "MISSED_BROADCAST",
        large.join(orders, "id"),
        "join on id",
        "of orders",
        "autoBroadcastJoinThreshold");
    assertSound(large.join(broadcast(orders), "id"));
    assertSound(orders.join(large, orders.col("id").equalTo(large.col("id")), "left_semi"));
  }

  @Test
  void rescan() {
    Dataset<Row> costly = paused(orders, "200");

    assertFinds("RESCAN", summaries(costly), "scanned orders 4 times");
    assertSound(summaries(costly.localCheckpoint(false)));
  }

  @Test
  void rewrite() {
    String table = spark.path("table");
    spark.orders(20_000, 1).write().format("delta").save(table);
    String update = "UPDATE delta.`" + table + "` SET profit = 0 WHERE id < ";

    assertFinds("REWRITE", () -> spark.sql(update + 2), "To change 2 rows", "copied 19,998");
    assertSound(() -> spark.sql(update + 8_000));
  }

  @Test
  void spill() {
    Dataset<Row> sorted = orders.sortWithinPartitions("status");

    assertSound(sorted);
    SparkEnv.get().conf().set("spark.shuffle.spill.numElementsForceSpillThreshold", "4");
    try {
      assertFinds("SPILL", sorted, "spilled");
    } finally {
      SparkEnv.get().conf().remove("spark.shuffle.spill.numElementsForceSpillThreshold");
    }
  }

  @Test
  void garbage() {
    Dataset<Row> onePerTask = orders.filter("id % 10 = 0");

    assertFinds(
        "GC",
        onePerTask.select(
            udf((UDF1<Long, Long>) FindingsIT::collectGarbage, DataTypes.LongType)
                .apply(col("id"))),
        "collecting garbage");
    assertSound(paused(onePerTask, "1000"));
  }

  @Test
  void tinyTasks() {
    // Unpacking a task is part of scheduling it, and this one takes the same time on any machine.
    Dataset<Row> rows = spark.session().range(0, 800, 1, 800).toDF().join(broadcast(orders), "id");
    Column unpacked = udf(new SlowToUnpack(), DataTypes.LongType).apply(col("id"));

    assertFinds("TINY_TASKS", rows.select(unpacked), "ran 800 tasks", "Scheduling them");
    assertSound(rows.coalesce(SLOTS).select(unpacked));
  }

  private static final class SlowToUnpack implements UDF1<Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long call(Long id) {
      return id;
    }

    private Object readResolve() {
      sleep(60);
      return this;
    }
  }

  private static Dataset<Row> summaries(Dataset<Row> rows) {
    return Stream.of("customer", "region", "status", "profit")
        .map(key -> rows.groupBy(key).count().select("count"))
        .reduce(Dataset::union)
        .orElseThrow();
  }

  private static Dataset<Row> paused(Dataset<Row> rows, String millis) {
    return rows.filter(
        udf((UDF1<Long, Boolean>) FindingsIT::sleep, DataTypes.BooleanType)
            .asNondeterministic()
            .apply(expr("bigint(" + millis + ")")));
  }

  private static boolean sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return true;
  }

  private static long collectGarbage(long id) {
    long until = collectedMillis() + 6_000;
    while (collectedMillis() < until) {
      System.gc();
    }
    return id;
  }

  private static long collectedMillis() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
        .sum();
  }

  private static JsonNode assertFinds(String kind, Dataset<Row> query, String... words) {
    return assertFinds(kind, () -> run(query), words);
  }

  private static JsonNode assertFinds(String kind, SparkApp.Work job, String... words) {
    List<JsonNode> findings = findings(job, kind);
    assertThat(findings)
        .extracting(finding -> finding.get("kind").asText())
        .as("%s", findings)
        .containsExactly(kind);
    assertThat(findings.get(0).get("message").asText()).contains(words);
    return findings.get(0);
  }

  private static void assertSound(Dataset<Row> query) {
    assertSound(() -> run(query));
  }

  private static void assertSound(SparkApp.Work job) {
    assertThat(findings(job, NOTHING)).isEmpty();
  }

  private static List<JsonNode> findings(SparkApp.Work job, String planted) {
    SparkContext context = spark.session().sparkContext();
    SparkApp.Work described =
        () -> {
          context.setJobDescription(Recording.PLANTED + planted);
          job.run();
          context.setJobDescription(null);
        };
    return findings(spark.watch(described).only(), planted);
  }

  /** On a slow machine the driver really is most of a short run, whatever the job. */
  private static List<JsonNode> findings(Run run, String planted) {
    List<JsonNode> findings = new ArrayList<>();
    new StagesFacet(run).json.get("findings").forEach(findings::add);
    findings.removeIf(
        finding -> !planted.equals("DRIVER") && finding.get("kind").asText().equals("DRIVER"));
    return findings;
  }

  static List<String> kinds(Run run, String planted) {
    return findings(run, planted).stream()
        .map(finding -> finding.get("kind").asText())
        .collect(Collectors.toList());
  }

  private static void run(Dataset<Row> query) {
    query.write().format("noop").mode("overwrite").save();
  }
}
