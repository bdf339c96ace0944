package io.emberline.transports.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Settings;
import io.emberline.settings.internal.TransportKeys.Kafka;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.BadSetting;
import io.emberline.transports.internal.plugins.Plugins;
import io.emberline.transports.internal.send.SendResult;
import io.emberline.transports.internal.send.SendResult.Kind;
import io.emberline.transports.internal.send.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Produces events to a topic; one counts as sent only when the broker has acknowledged it. */
public final class KafkaSender implements Sender {
  private static final int BATCH_SIZE = 200;

  private final KafkaApi kafka;
  private final String topic;
  private final @Nullable String fixedKey;
  private final Map<String, Object> config;
  private @Nullable Object producer;

  /** Sets the context class loader for the client, which threads started later inherit. */
  public KafkaSender(Settings transport) {
    ClassLoader loader = Plugins.classPath();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      kafka = new KafkaApi(loader);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of kafka-clients is not supported", e);
    }
    topic = topic(transport);
    fixedKey =
        transport
            .get(Kafka.MESSAGE_KEY)
            .or(() -> transport.get(Kafka.LOCAL_SERVER_ID))
            .orElse(null);
    config = ProducerSettings.of(transport.at("properties"), kafka.configNames());
    try {
      producer = kafka.newProducer(config);
    } catch (RuntimeException e) {
      // The constructor also resolves names, reads key stores and logs in, which may work later.
      if (KafkaApi.isA(e, "ConfigException", "IllegalArgumentException", "ClassNotFoundException")
          && !KafkaApi.isA(e, "LoginException")
          && !BadSetting.explain(e).contains("No resolvable bootstrap")) {
        throw new BadSetting(transport.name("properties") + " are not accepted: " + explain(e));
      }
    }
  }

  /** Checks what can be checked at once, and names the destination. */
  public static String destination(Settings transport) {
    if (!KafkaApi.isVisibleTo(Plugins.classPath())) {
      throw new BadSetting(
          transport.name("type")
              + " is 'kafka', but kafka-clients is not on the class path:"
              + " add org.apache.kafka:kafka-clients with --packages or --jars");
    }
    String servers = ProducerSettings.servers(transport.at("properties"));
    if (servers.isEmpty()) {
      throw new BadSetting(transport, "properties.bootstrap.servers", "host:port of a broker");
    }
    return "the Kafka topic " + topic(transport) + " at " + servers;
  }

  /** Returns what must be equal for one application to send the events of another. */
  public static List<Object> identity(Settings transport) {
    Settings properties = transport.at("properties");
    return List.of(
        topic(transport),
        ProducerSettings.servers(properties),
        properties.at("sasl").canonical(),
        properties.at("ssl.keystore").canonical());
  }

  private static String topic(Settings transport) {
    String expected = "a topic's name, of letters, digits, '.', '_' and '-'";
    String topic = BadSetting.require(transport, Kafka.TOPIC_NAME, expected);
    if (!topic.matches("[\\w.-]{1,249}")) {
      throw new BadSetting(transport, "topicName", expected);
    }
    return topic;
  }

  @Override
  public int batchSize() {
    return BATCH_SIZE;
  }

  @Override
  public List<SendResult> send(List<Envelope> events) throws InterruptedException {
    if (producer == null) {
      try {
        producer = kafka.newProducer(config);
      } catch (RuntimeException e) {
        return List.of(SendResult.of(kind(e), explain(e)));
      }
    }
    AtomicBoolean broken = new AtomicBoolean();
    List<SendResult> results = new ArrayList<>();
    try {
      for (Future<?> receipt : produce(producer, events, broken)) {
        try {
          receipt.get();
          results.add(SendResult.ACCEPTED);
        } catch (ExecutionException e) {
          Throwable cause = e.getCause() == null ? e : e.getCause();
          results.add(SendResult.of(kind(cause), explain(cause)));
        }
      }
    } finally {
      if (broken.get()) {
        close();
      }
    }
    return results;
  }

  /** Hands over events until one fails, so that none can pass an earlier one. */
  private List<Future<?>> produce(Object current, List<Envelope> events, AtomicBoolean broken) {
    Thread caller = Thread.currentThread();
    AtomicBoolean failed = new AtomicBoolean();
    List<Future<?>> receipts = new ArrayList<>();
    try {
      for (int i = 0; i < events.size() && !failed.get(); i++) {
        Envelope event = events.get(i);
        Object key = serializable("key", key(event).getBytes(UTF_8));
        receipts.add(
            kafka.send(
                current,
                topic,
                key,
                serializable("value", event.json()),
                failure -> {
                  if (kind(failure) != Kind.REFUSED) {
                    failed.set(true);
                    // On the client's own thread, closing is the way to stop what is queued.
                    if (!Thread.currentThread().equals(caller) && !broken.getAndSet(true)) {
                      kafka.close(current, Duration.ZERO);
                    }
                  }
                }));
      }
    } catch (RuntimeException e) {
      if (receipts.isEmpty()) {
        broken.set(true);
        throw e;
      }
    }
    return receipts;
  }

  private String key(Envelope event) {
    return fixedKey != null
        ? fixedKey
        : "run:" + event.rootJobNamespace() + "/" + event.rootJobName();
  }

  private Object serializable(String part, byte[] utf8) {
    boolean raw = String.valueOf(config.get(part + ".serializer")).endsWith(".ByteArraySerializer");
    return raw ? utf8 : new String(utf8, UTF_8);
  }

  private static Kind kind(Throwable failure) {
    if (KafkaApi.isA(
        failure,
        "RecordTooLargeException",
        "RecordBatchTooLargeException",
        "InvalidRecordException")) {
      return Kind.REFUSED;
    }
    boolean setUp =
        KafkaApi.isA(
            failure,
            "LoginException",
            "AuthenticationException",
            "AuthorizationException",
            "InvalidTopicException");
    return setUp ? Kind.DENIED : Kind.UNREACHABLE;
  }

  /** The JAAS parser quotes the word at which it stopped, which may be part of a password. */
  private static String explain(Throwable failure) {
    return BadSetting.explain(failure).replaceAll("(for key|control flag) '.*", "$1 '***'");
  }

  @Override
  public void close() {
    Object current = producer;
    producer = null;
    if (current != null) {
      // An interrupted thread would make the client log an error; nothing is left to flush.
      boolean interrupted = Thread.interrupted();
      kafka.close(current, Duration.ZERO);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
