package io.emberline.transports.internal;

import static io.emberline.transports.testing.Samples.deliver;
import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.spooling;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Counters;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.testing.Broker;
import io.emberline.transports.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class KafkaDeliveryTest {
  private static Broker broker;
  @RegisterExtension final Logs logs = new Logs();
  @TempDir Path spool;

  @BeforeAll
  static void startBroker(@TempDir Path dir) throws Exception {
    broker = new Broker(dir);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  private Settings to(String topic, String... more) {
    List<String> transport =
        new ArrayList<>(
            List.of(
                "type=kafka",
                "topicName=" + topic,
                "properties.bootstrap.servers=" + broker.address));
    transport.addAll(List.of(more));
    return spooling(spool, transport);
  }

  private Settings withPassword(String topic, String password) {
    return to(
        topic,
        "properties.bootstrap.servers=" + broker.saslAddress,
        "properties.security.protocol=SASL_PLAINTEXT",
        "properties.SASL.Mechanism=PLAIN",
        "properties.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule"
            + " required username=\"spark\" password=\""
            + password
            + "\";");
  }

  private static List<String> values(String topic) {
    return broker.read(topic).stream().map(ConsumerRecord::value).collect(Collectors.toList());
  }

  @Test
  void producesInOrderUnderTheRootJobsKey() throws IOException {
    Counters counters = deliver(to("plain"), runs(500));

    assertThat(values("plain")).isEqualTo(texts(runs(500)));
    assertThat(broker.read("plain"))
        .extracting(ConsumerRecord::key)
        .containsOnly("run:sales/nightly");
    assertThat(counters.sent()).isEqualTo(1000);
    assertThat(records(spool)).isEmpty();
  }

  @Test
  void honoursTheUsersKeySerializerAndAcks() {
    deliver(
        to(
            "own",
            "messageKey=mine",
            "properties.acks=1",
            "properties.value.serializer=org.apache.kafka.common.serialization.ByteArraySerializer"),
        runs(1));

    assertThat(values("own")).isEqualTo(texts(runs(1)));
    assertThat(broker.read("own")).extracting(ConsumerRecord::key).containsOnly("mine");
  }

  @Test
  void logsInWithSasl() {
    deliver(withPassword("guarded", "hunter2"), runs(1));

    assertThat(values("guarded")).isEqualTo(texts(runs(1)));
    assertThat(logs.all()).doesNotContain("hunter2");
  }

  @Test
  void keepsEventsWhenThePasswordIsWrong() throws IOException {
    Counters counters = deliver(withPassword("closed", "mistyped"), runs(1));

    assertThat(counters.sent()).isZero();
    assertThat(records(spool)).hasSize(2);
    assertThat(logs.all())
        .contains("check the address and the credentials")
        .doesNotContain("mistyped");
  }

  @Test
  void setsAsideAnEventThatIsTooLarge() throws IOException {
    Envelope large = event(5, "START", "x".repeat(2 << 20));

    deliver(to("sizes"), List.of(event(0, "START"), large, event(0, "COMPLETE")));

    assertThat(values("sizes")).isEqualTo(texts(runs(1)));
    assertThat(records(spool)).singleElement().asString().contains("-refused");
    assertThat(logs.all()).contains("RecordTooLargeException");
  }

  @Test
  void losesNothingWhileTheBrokerRestarts() throws IOException {
    Settings settings =
        to(
            "outage",
            "properties.max.block.ms=500",
            "properties.request.timeout.ms=500",
            "properties.delivery.timeout.ms=1000");
    List<Envelope> events = runs(20);
    try (Delivery delivery = Delivery.open(settings)) {
      events.subList(0, 5).forEach(delivery::send);
      await().atMost(Duration.ofMinutes(1)).until(() -> delivery.counters().sent() == 5);
      long retried = delivery.counters().retried();
      broker.close();
      try {
        events.subList(5, 40).forEach(delivery::send);
        await().atMost(Duration.ofMinutes(1)).until(() -> delivery.counters().retried() > retried);
        assertThat(delivery.counters().sent()).isEqualTo(5);
      } finally {
        broker.start();
      }
    }

    assertThat(values("outage").stream().distinct()).isEqualTo(texts(events));
  }

  /** A login that depends on something which is down at first, as a token endpoint may be. */
  public static final class LateLogin extends PlainLoginModule {
    static volatile boolean works;

    @Override
    public boolean login() {
      return works;
    }
  }

  @Test
  void aLoginThatFailsAtStartIsTriedAgain() {
    Settings settings =
        to(
            "late",
            "properties.bootstrap.servers=" + broker.saslAddress,
            "properties.security.protocol=SASL_PLAINTEXT",
            "properties.sasl.mechanism=PLAIN",
            "properties.sasl.jaas.config=\""
                + LateLogin.class.getName()
                + "\" required username=\"spark\" password=\"hunter2\";");

    try (Delivery delivery = Delivery.open(settings)) {
      runs(1).forEach(delivery::send);
      await().atMost(Duration.ofMinutes(1)).until(() -> delivery.counters().retried() > 0);
      assertThat(delivery.counters().sent()).isZero();
      LateLogin.works = true;
    }

    assertThat(values("late")).isEqualTo(texts(runs(1)));
    assertThat(logs.all()).contains("LoginException").doesNotContain("console", "hunter2");
  }
}
