package io.emberline.facets.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RunAssemblerTest {
  private final RunParser parser = new RunParser(Retention.FIGURES);
  private final List<RunRecord> settled = new ArrayList<>();

  @Test
  void handsRunsOnBeforeTheInputEndsAndEachOnlyOnce() {
    RunAssembler assembler = new RunAssembler(2, settled::add);
    for (int run = 0; run < 5; run++) {
      assembler.add(event(run, "START", 0));
      assembler.add(event(run, "COMPLETE", 1));
    }
    assertThat(settled).extracting(RunRecord::id).containsExactly("0", "1", "2");

    assembler.add(event(0, "COMPLETE", 2));
    assembler.add(event(5, "START", 3));
    assembler.finish();

    assertThat(settled).extracting(RunRecord::id).containsExactly("0", "1", "2", "3", "4", "5");
    assertThat(settled.get(5).hasEnded()).isFalse();
  }

  @Test
  void theOrderOfEventsDoesNotMatterWhileRunsAreHeld() {
    List<RunRecord> events = new ArrayList<>();
    for (int run = 0; run < 200; run++) {
      events.addAll(
          List.of(
              event(run, "START", 0),
              event(run, "RUNNING", 1),
              event(run, "FAIL", 2),
              event(run, "COMPLETE", 3)));
    }
    Collections.shuffle(events, new Random(1));
    RunAssembler assembler = new RunAssembler(200, settled::add);

    events.forEach(assembler::add);
    assembler.finish();

    assertThat(settled)
        .hasSize(200)
        .allSatisfy(
            run -> {
              assertThat(run.status()).isEqualTo(Status.FAIL);
              assertThat(run.millis()).hasValue(2_000);
            });
  }

  private RunRecord event(int run, String type, long second) {
    ObjectNode event = JsonNodeFactory.instance.objectNode().put("eventType", type);
    event.putObject("run").put("runId", String.valueOf(run));
    event.putObject("job").put("namespace", "shop").put("name", "load");
    return parser.parse(event, Instant.ofEpochSecond(second)).run();
  }
}
