package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.settings;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.testing.Console;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConsoleTextTest {
  private static final String TEXT = "emberline.console.format=Text";

  @RegisterExtension final Console console = new Console();

  @Test
  void printsRunsAsTailDoesAndTellsOfOpenOnesAtTheEnd() {
    Counters counters =
        deliver(
            settings(TEXT),
            List.of(event(0, "START"), event(0, "COMPLETE"), event(1, "START", "a\\u001b[2J")));

    assertThat(console.lines())
        .startsWith(
            "2026-01-01 00:00:00  COMPLETE in 0 ms  café",
            "",
            "2026-01-01 00:00:00  UNFINISHED  a\\u001b[2J");
    assertThat(counters.sent()).isEqualTo(3);
  }

  @Test
  void eventsThatAFileCannotTakeStayJson() {
    deliver(settings(TEXT, "transport.type=file", "transport.location=/"), runs(1));

    assertThat(console.lines()).isEqualTo(texts(runs(1)));
  }
}
