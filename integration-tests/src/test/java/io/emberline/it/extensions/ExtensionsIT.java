package io.emberline.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.examples.connector.Inventory;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A user's resolver, connector and facets, found as services by the shaded jar. */
class ExtensionsIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  @Test
  void resolverNamesTheSourceAndTheAgentDoesTheRest() {
    String out = spark.path("out");

    Run run =
        spark
            .watch(
                () ->
                    spark
                        .session()
                        .read()
                        .format(Inventory.class.getName())
                        .option("shop", "oslo")
                        .load()
                        .filter("stock > 0")
                        .write()
                        .parquet(out))
            .only();

    assertThat(run.reads()).isEqualTo(Map.of("oslo", Figures.rowsOnly(3)));
    assertThat(run.input("oslo").get("namespace").asText()).isEqualTo("inventory://shops");
    assertThat(run.directSources(out, "stock")).containsExactly("oslo.stock");
    assertThat(run.jobFacet("acme_costCentre").get("team").asText()).isEqualTo("retail");
  }

  @Test
  void connectorAddsFiguresAndVersionFromItsStore() {
    Run run = spark.watch(() -> writeLedger("sales")).only();

    assertThat(run.writes().get("sales")).hasFieldOrPropertyWithValue("bytes", 4096L);
    assertThat(run.versionWritten("sales")).isEqualTo("7");
  }

  @Test
  void connectorsFailureCostsOnlyItsDataset() {
    Run run = spark.watch(() -> writeLedger("broken")).only("COMPLETE");

    assertThat(run.problems()).anyMatch(problem -> problem.contains("the connector's own bug"));
  }

  @Test
  void storeThatHangsDelaysNoOtherRunAndLosesNoEnding() {
    spark.drain();
    LedgerConnector.storeAnswers = new CountDownLatch(1);
    try {
      writeLedger("slow");
      String out = spark.parquet("meanwhile", spark.orders());

      Runs meanwhile = spark.drainWithoutLookups();
      assertThat(meanwhile.actions().get(1).writes())
          .isEqualTo(Map.of(out, Figures.onDisk(out, 1000)));

      Run slow =
          spark.stop().actions().stream()
              .filter(run -> run.writes().containsKey("slow"))
              .findFirst()
              .orElseThrow();
      assertThat(slow.types()).containsExactly("START", "COMPLETE");
      assertThat(slow.writes()).isEqualTo(Map.of("slow", Figures.NONE));
      assertThat(slow.problems()).singleElement().asString().startsWith("Cannot ask the ledger");
    } finally {
      LedgerConnector.storeAnswers.countDown();
    }
  }

  private static void writeLedger(String book) {
    spark
        .customers()
        .write()
        .format(LedgerConnector.Ledger.class.getName())
        .option("book", book)
        .save();
  }
}
