package io.emberline.it.runs;

import static io.emberline.it.harness.Figures.onDisk;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The fallback listener at its worst: it hears of nothing until the work is over. */
class FallbackIT {
  @RegisterExtension static SparkApp spark = SparkApp.with("spark.app.name", "Fallback");

  private static final CompletableFuture<Void> WRITING = new CompletableFuture<>();
  private static final CompletableFuture<Void> CREATED = new CompletableFuture<>();

  private String source;

  @BeforeAll
  static void attachTheFallback() {
    String chosen = System.getProperty(Fallback.PROPERTY, "");
    System.setProperty(Fallback.PROPERTY, "late");
    try {
      spark.session();
    } finally {
      System.setProperty(Fallback.PROPERTY, chosen);
    }
  }

  @BeforeEach
  void writeSource() {
    source = spark.parquet("source", spark.orders());
  }

  @Test
  void savedTableIsOneRunWithItsFigures() {
    Run run = heardLate(() -> spark.read(source).write().saveAsTable("saved")).only();

    String table = spark.tablePath("saved");
    assertThat(run.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(run.writes()).isEqualTo(Map.of(table, onDisk(table)));
    assertThat(run.lifecycle(table)).isEqualTo("CREATE");
  }

  @Test
  void actionHasTheParentThatItsSessionHadThen() {
    String parent = UUID.randomUUID().toString();
    SparkApp.Work work =
        () -> {
          spark.read(source).count();
          spark.set("spark.openlineage.parentJobNamespace", "airflow");
          spark.set("spark.openlineage.parentJobName", "nightly.load");
          spark.set("spark.openlineage.parentRunId", parent);
          spark.read(source).count();
          spark.set("spark.openlineage.parentJobName", "nightly.clean");
        };

    assertThat(heardLate(work).actions())
        .extracting(run -> run.runFacet("parent").at("/job/name").asText())
        .containsExactly("fallback", "nightly.load");
  }

  @Test
  void shortRddJobHasARunThatNamesTheLoss() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.session().sparkContext());
    SparkApp.Work work =
        () -> {
          context.binaryFiles(source).count();
          spark.read(source); // its job, which is no run, shows that the scheduler has gone on
        };

    Run run = heardLate(work).only("COMPLETE");

    assertThat(run.reads()).isEmpty();
    assertThat(run.problems()).singleElement().asString().contains("RDD job after its end");
  }

  @Test
  void shortStreamNamesTheLossOfItsParentAndItsFileFigures() {
    String out = spark.path("out");
    Dataset<Row> rows =
        spark.session().readStream().schema(spark.orders().schema()).parquet(source);
    SparkApp.Work work =
        () -> {
          spark.stream(rows.writeStream().option("path", out));
          spark.session().range(0, 1, 1, 2).count(); // the scheduler lets go of the write
          System.gc();
        };

    Run run = heardLate(work).only("COMPLETE");

    assertThat(run.writes()).isEqualTo(Map.of(out, Figures.NONE));
    assertThat(run.problems())
        .anyMatch(problem -> problem.contains("session's own parent"))
        .anyMatch(problem -> problem.contains("files written"));
  }

  @Test
  void concurrentStatementsSayThatTheCatalogsEventsAreNotTheirs() {
    UDF1<Long, Long> waits =
        id -> {
          WRITING.complete(null);
          CREATED.join();
          return id;
        };
    Dataset<Row> rows =
        spark.read(source).select(udf(waits, DataTypes.LongType).apply(col("id")).as("id"));
    SparkApp.Work work =
        () -> {
          CompletableFuture<Void> write =
              CompletableFuture.runAsync(() -> rows.write().saveAsTable("slow"));
          CompletableFuture.anyOf(WRITING, write).join();
          try {
            spark.sql("CREATE TABLE quick (id BIGINT) USING parquet");
          } finally {
            CREATED.complete(null);
          }
          write.join();
        };

    List<Run> runs = heardLate(work).actions();

    assertThat(runs)
        .isNotEmpty()
        .allSatisfy(run -> assertThat(run.problems()).anyMatch(it -> it.contains("concurrent")));
  }

  private static Runs heardLate(SparkApp.Work work) {
    LiveListenerBus bus = spark.session().sparkContext().listenerBus();
    CompletableFuture<Void> release = new CompletableFuture<>();
    SparkFirehoseListener stall =
        new SparkFirehoseListener() {
          @Override
          public void onEvent(SparkListenerEvent event) {
            release.join();
          }
        };
    return spark.watch(
        () -> {
          bus.addToQueue(stall, "emberline");
          bus.post(new SparkListenerUnpersistRDD(-1));
          try {
            work.run();
          } finally {
            release.complete(null);
          }
        });
  }
}
