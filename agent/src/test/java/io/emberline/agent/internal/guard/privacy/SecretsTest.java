package io.emberline.agent.internal.guard.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.settings.internal.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void settingThatSparkIsToldToRedactIsASecret() {
    Map<String, String> context =
        Map.of("spark.redaction.regex", "salt", "spark.shop.salt", "p3pper", "spark.shop", "osl0");

    assertThat(new Secrets(Settings.empty(), context).message("p3pper in osl0"))
        .isEqualTo("*** in osl0");
  }
}
