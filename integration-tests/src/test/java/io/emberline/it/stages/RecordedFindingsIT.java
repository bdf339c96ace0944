package io.emberline.it.stages;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.Replayed;
import io.emberline.it.harness.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The cases of {@link FindingsIT} from its recorded log, which takes no Spark and no waiting. */
class RecordedFindingsIT {
  @Test
  void eachPlantedFaultIsFoundAndEachHealthyTwinIsSilent() throws IOException {
    List<String> planted = new ArrayList<>();
    for (Run run : Replayed.of(Recording.FILE).runs.actions()) {
      String description = run.runFacet("emberline_origin").path("description").asText();
      if (description.startsWith(Recording.PLANTED)) {
        String fault = description.substring(Recording.PLANTED.length());
        assertThat(String.join(" and ", FindingsIT.kinds(run, fault)))
            .as("%s", run)
            .isEqualTo(fault.equals(FindingsIT.NOTHING) ? "" : fault);
        planted.add(fault);
      }
    }

    assertThat(planted).hasSize(33).contains("SKEW", "SPILL", "GC", FindingsIT.NOTHING);
  }
}
