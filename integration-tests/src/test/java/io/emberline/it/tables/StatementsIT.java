package io.emberline.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that may do nothing, and stored views. */
class StatementsIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  @Test
  void ignoredSaveIsNoOutput() {
    String out = spark.path("out");
    SparkApp.Work save = () -> spark.orders().write().mode("ignore").parquet(out);

    assertThat(spark.watch(save).only().writes()).containsOnlyKeys(out);
    assertNoOutput(spark.watch(save));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE IF NOT EXISTS once_empty (id int) USING parquet",
        "CREATE TABLE IF NOT EXISTS once_filled USING parquet AS SELECT id FROM range(5)",
        "CREATE VIEW IF NOT EXISTS once_view AS SELECT 1 id",
      })
  void secondCreationIsNoOutput(String statement) {
    assertThat(spark.watch(() -> spark.sql(statement)).only().writes()).hasSize(1);
    assertNoOutput(spark.watch(() -> spark.sql(statement)));
  }

  @Test
  void droppingWhatIsNotThereIsNoOutput() {
    assertNoOutput(spark.watch(() -> spark.sql("DROP TABLE IF EXISTS never_made")));
  }

  @Test
  void storedViewIsADatasetWithColumnLineageAndATemporaryOneIsNot() {
    spark.orders().write().saveAsTable("viewed");

    Run run =
        spark.watch(() -> spark.sql("CREATE VIEW gains AS SELECT profit gain FROM viewed")).only();

    String view = run.writes().keySet().iterator().next();
    assertThat(view).endsWith("gains");
    assertThat(run.lifecycle(view)).isEqualTo("CREATE");
    assertThat(run.directSources(view, "gain")).containsExactly("viewed.profit");
    assertNoOutput(spark.watch(() -> spark.sql("CREATE TEMP VIEW brief AS SELECT * FROM viewed")));
  }

  private static void assertNoOutput(Runs runs) {
    assertThat(runs.events()).allSatisfy(event -> assertThat(event.get("outputs")).isEmpty());
  }
}
