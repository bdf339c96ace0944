package io.emberline.transports.internal.send;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.spool.Backlog;
import io.emberline.transports.internal.spool.MemoryBacklog;
import io.emberline.transports.internal.spool.SpooledEvent;
import io.emberline.transports.testing.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoisonEventDetectorTest {
  private final PoisonEventDetector detector = new PoisonEventDetector(new Backoff(new Random(1)));

  private long attempt;

  private boolean fails(SpooledEvent event) {
    return detector.failed(event, SendResult.Kind.SUSPECT, ++attempt, 0, false).isPoison();
  }

  private boolean isGivenUp(SpooledEvent event) {
    return IntStream.range(0, 50).anyMatch(again -> fails(event));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOutageAfterABadEventDoesNotTakeTheRestOfItsRun(boolean nextIsAccepted) {
    Backlog backlog = new MemoryBacklog(event -> {}, "test", new DeliveryLog(Samples.settings()));
    IntStream.range(0, 4).forEach(n -> backlog.add(Samples.event(n == 0 ? 0 : 1, "RUNNING")));
    List<SpooledEvent> events = backlog.choose((adopted, own) -> new ArrayList<>(own));
    fails(events.get(1));
    detector.accepted(events.get(0), ++attempt);
    assertThat(isGivenUp(events.get(1))).isTrue();

    if (nextIsAccepted) {
      detector.accepted(events.get(2), ++attempt);
    } else {
      assertThat(isGivenUp(events.get(2))).isTrue();
    }

    assertThat(isGivenUp(events.get(3))).isFalse();
  }
}
