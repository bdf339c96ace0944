package io.emberline.transports.internal.send;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.internal.outlet.Ledger;
import io.emberline.transports.internal.spool.Backlog;
import io.emberline.transports.internal.spool.Parcel;
import io.emberline.transports.internal.spool.Spool;
import io.emberline.transports.testing.Samples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspectsTest {
  private final Suspects suspects = new Suspects(new Backoff(new Random(1)));

  @TempDir Path folder;

  private boolean isGivenUp(Parcel parcel) {
    return IntStream.range(0, 50).anyMatch(attempt -> suspects.failed(parcel, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOutageAfterABadEventDoesNotTakeTheRestOfItsRun(boolean nextIsAccepted) {
    Backlog backlog =
        new Backlog(new Spool(folder.toFile()), "test", 1 << 20, new Ledger(Samples.settings()));
    IntStream.range(0, 4).forEach(n -> backlog.add(Samples.event(n == 0 ? 0 : 1, "RUNNING")));
    List<Parcel> parcels = backlog.choose(ArrayList::new);
    suspects.failed(parcels.get(1), 0);
    suspects.accepted(parcels.get(0));
    assertThat(isGivenUp(parcels.get(1))).isTrue();

    if (nextIsAccepted) {
      suspects.accepted(parcels.get(2));
    } else {
      assertThat(isGivenUp(parcels.get(2))).isTrue();
    }

    assertThat(isGivenUp(parcels.get(3))).isFalse();
    backlog.close();
  }
}
