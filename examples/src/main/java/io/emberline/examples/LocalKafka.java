package io.emberline.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A real one-node Kafka cluster inside this JVM, on loopback. */
public final class LocalKafka implements AutoCloseable {
  private final KafkaRaftServer server;
  private final String address;

  private LocalKafka(KafkaRaftServer server, String address) {
    this.server = server;
    this.address = address;
  }

  /** Starts a broker whose topics have two partitions each. */
  public static LocalKafka start(Path folder, String... topics)
      throws IOException, ExecutionException, InterruptedException {
    String address = freeAddress();
    String controller = freeAddress();
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
    settings.put("log.dirs", folder.resolve("kafka").toString());
    settings.put("log.cleaner.enable", "false");
    settings.put("offsets.topic.replication.factor", "1");

    Path file = folder.resolve("kafka.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    StorageTool.execute(
        format, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    KafkaRaftServer server =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();

    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin
          .createTopics(
              Stream.of(topics)
                  .map(name -> new NewTopic(name, 2, (short) 1))
                  .collect(Collectors.toList()))
          .all()
          .get();
    }
    return new LocalKafka(server, address);
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + probe.getLocalPort();
    }
  }

  public String address() {
    return address;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
