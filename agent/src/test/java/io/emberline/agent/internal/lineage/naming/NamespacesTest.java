package io.emberline.agent.internal.lineage.naming;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.settings.internal.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamespacesTest {
  private static String resolve(String group) {
    String prefix = "spark.openlineage.dataset.namespaceResolvers.own.";
    Settings settings =
        Settings.load(
            Map.of(
                prefix + "type",
                "patternGroup",
                prefix + "regex",
                "(?<cluster>[a-z]+)-\\d",
                prefix + "matchingGroup",
                group),
            Map.of());
    return new Namespaces(settings).resolve("kafka://east-1");
  }

  @Test
  void aResolverWithAMisspeltGroupIsIgnored() {
    assertThat(resolve("cluster")).isEqualTo("kafka://east");
    assertThat(resolve("clustr")).isEqualTo("kafka://east-1");
  }
}
