package io.emberline.it.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.examples.connector.Inventory;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example's resolver, found as a service by the shaded jar. */
class UserResolverIT {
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
  }
}
