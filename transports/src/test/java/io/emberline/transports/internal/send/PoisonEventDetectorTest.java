package io.emberline.transports.internal.send;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.spool.Spool;
import io.emberline.transports.internal.spool.SpoolBacklog;
import io.emberline.transports.internal.spool.SpooledEvent;
import io.emberline.transports.testing.Samples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoisonEventDetectorTest {
  private final PoisonEventDetector detector = new PoisonEventDetector(new Backoff(new Random(1)));

  @TempDir Path folder;

  private boolean isGivenUp(SpooledEvent spooled) {
    return IntStream.range(0, 50).anyMatch(attempt -> detector.failed(spooled, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOutageAfterABadEventDoesNotTakeTheRestOfItsRun(boolean nextIsAccepted) {
    SpoolBacklog backlog =
        new SpoolBacklog(
            new Spool(folder.toFile()), "test", 1 << 20, new DeliveryLog(Samples.settings()));
    IntStream.range(0, 4).forEach(n -> backlog.add(Samples.event(n == 0 ? 0 : 1, "RUNNING")));
    List<SpooledEvent> events = backlog.choose(ArrayList::new);
    detector.failed(events.get(1), 0);
    detector.accepted(events.get(0));
    assertThat(isGivenUp(events.get(1))).isTrue();

    if (nextIsAccepted) {
      detector.accepted(events.get(2));
    } else {
      assertThat(isGivenUp(events.get(2))).isTrue();
    }

    assertThat(isGivenUp(events.get(3))).isFalse();
    backlog.close();
  }
}
