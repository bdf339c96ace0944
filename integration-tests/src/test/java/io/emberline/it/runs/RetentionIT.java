package io.emberline.it.runs;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.bench.Soak;
import io.emberline.it.harness.SparkApp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RetentionIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  @Test
  void noPlanRddOrSessionOutlivesItsRun() throws Exception {
    Soak soak = new Soak(spark);

    soak.run(14, 2);

    assertThat(soak.retained().sparkState()).isEmpty();
    assertThat(soak.retained().bytes())
        .as("the walk reached the agent's state")
        .isGreaterThan(10_000);
  }
}
