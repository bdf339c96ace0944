package io.emberline.agent.internal.lineage.logged;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class LoggedSettingsTest {
  @Test
  void redactedWorkingFolderCountsAsUnknown() {
    LoggedSettings settings = new LoggedSettings(Map.of(), "etl", "*********(redacted)", true);

    assertThat(settings.local("spark-warehouse")).hasToString("file:/spark-warehouse");
  }
}
