package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.testing.Anonymiser;
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Console;
import io.emberline.transports.testing.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransformerFailureTest {
  @RegisterExtension final Logs logs = new Logs();
  @RegisterExtension final Console console = new Console();
  @AutoClose final Collector server = new Collector();
  @TempDir Path dir;

  TransformerFailureTest() throws IOException {}

  private Settings transport(String words, String... more) {
    String filled = words.replace("GOOD", Anonymiser.class.getName()).replace("URL", server.url());
    return spooling(dir, List.of(filled.split(" ")), more);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type=transform transformerClass=No transport.type=console | No is not on the class path",
        "type=transform transformerClass=No transport.type=http transport.url=URL | class path",
        "type=transform transformerClass=No transport.type=http | class path",
        "type=transform transformerClass=java.lang.String | is no EventTransformer",
        "type=transform transformerClass=GOOD transformerProperties.broken=yes | cannot start",
        "type=transform transformerClas=GOOD transport.type=console | transformerClas is no setting",
        "type=transform transformerClass=GOOD transformerProperty.a=b | transformerProperty.a",
        "type=transform transport.type=console | transformerClass is missing",
        "type=transfrom transformerClass=GOOD transport.type=console | 'transfrom'",
        "type=transfrom class=GOOD | 'transfrom'",
        "transformerClass=GOOD transport.type=console | type is missing",
        "type=http url=URL transformerClass=GOOD | outside a transport of the type 'transform'",
        "type=composite transports.a.type=transform transports.a.transformerClass=No | class path",
        "type=compost transports.a.type=transform transports.a.transformerClass=GOOD | 'compost'",
        "type=transform transformerClass=GOOD transport.type=transform"
            + " transport.transformerClass=No | class path"
      })
  void anUnusableTransformerLetsNothingOut(String words, String warning) throws IOException {
    Counters counters = deliver(transport(words), runs(2));

    assertThat(console.lines()).isEmpty();
    assertThat(server.requests).isEmpty();
    assertThat(counters.spooled()).isZero();
    assertThat(counters.dropped()).isEqualTo(4);
    assertThat(logs.warnings())
        .anySatisfy(line -> assertThat(line).startsWith("Withheld 4 lineage").contains(warning));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> {
              try (Resend session = new Resend(transport(words))) {
                session.send(event(0, "START"));
              }
            });
    assertThat(console.lines()).isEmpty();
  }

  @Test
  void aTransformerUnderAMistypedPrefixLetsNothingOut() {
    deliver(spooling(dir, List.of(), "trasport.transformerClass=a.B"), runs(1));

    assertThat(console.lines()).isEmpty();
    assertThat(logs.all()).contains("Withheld 2 lineage");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OPENLINEAGE_CONFIG", "OPENLINEAGE__TRANSPORT"})
  void settingsThatDoNotParseLetNothingOut(String variable) throws IOException {
    String unclosed = "{\"type\": \"transform\", \"transformerClass\": \"a.B\"";
    Path file = Files.writeString(dir.resolve("openlineage.yml"), "transport: " + unclosed);
    String value = variable.endsWith("CONFIG") ? file.toString() : unclosed;

    deliver(Settings.load(Map.of(), Map.of(variable, value)), runs(1));

    assertThat(console.lines()).isEmpty();
    assertThat(logs.all()).contains("Withheld 2 lineage");
  }

  @Test
  void theOtherMembersOfACompositeGoOn() {
    deliver(
        transport(
            "type=composite transports.a.type=transform transports.a.transformerClass=No"
                + " transports.b.type=http transports.b.url=URL"),
        runs(1));

    assertThat(server.accepted).isEqualTo(texts(runs(1)));
    assertThat(console.lines()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "transport.type=htpp",
        "transport.type=http transport.url=URL transport.auth.type=api_key",
        "transport.type=file transport.location=/",
        "transport.type=http transport.url=URL"
      })
  void whatFallsBackToTheConsoleIsTransformed(String inner) throws IOException {
    server.script = request -> 401;
    String temporary = System.setProperty("java.io.tmpdir", dir.toString());
    Settings settings =
        transport("type=transform transformerClass=GOOD " + inner, "emberline.spool.dir=");
    try (Delivery delivery = new Delivery(settings, Map.of("CONTAINER_ID", "container_1"))) {
      delivery.send(event(0, "START", "secret"));
      delivery.send(event(1, "START", "poison"));
    } finally {
      System.setProperty("java.io.tmpdir", temporary);
    }

    assertThat(console.lines()).singleElement().asString().contains("hidden");
    for (Path record : records(dir)) {
      assertThat(record).content().contains("hidden").doesNotContain("secret");
    }
    assertThat(logs.all())
        .contains("Withheld 1 lineage", "IllegalStateException at ", "Anonymiser.java:")
        .doesNotContain("poison");
  }
}
