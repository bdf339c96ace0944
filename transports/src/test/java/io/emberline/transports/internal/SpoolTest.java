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
import io.emberline.transports.testing.Collector;
import io.emberline.transports.testing.Logs;
import io.emberline.transports.testing.Samples;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @RegisterExtension final Logs logs = new Logs();
  @AutoClose final Collector server = new Collector();
  @TempDir Path dir;

  SpoolTest() throws IOException {}

  private Settings withKey(String key, String... more) {
    return spooling(
        dir.resolve("spool"), server.transport("auth.type=api_key", "auth.apiKey=" + key), more);
  }

  private Counters leave(List<Envelope> events, String... more) {
    server.script = request -> 401;
    Counters counters = deliver(withKey("hunter2", more), events);
    server.script = request -> 200;
    return counters;
  }

  @Test
  void isPrivateAndWaitsForTheSameCredentials() throws IOException {
    leave(runs(1));

    Path record = records(dir).get(0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(record)))
        .isEqualTo("rw-------");
    for (Path folder : List.of(record.getParent(), dir.resolve("spool"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
          .isEqualTo("rwx------");
    }
    assertThat(record + Files.readString(record)).doesNotContain("hunter2");
    deliver(withKey("another"), List.of());
    assertThat(server.accepted).isEmpty();
    deliver(withKey("hunter2", "transport.compression=gzip"), List.of());
    assertThat(server.accepted).isEqualTo(texts(runs(1)));
  }

  @Test
  void countsATornRecordAndSendsTheRest() throws IOException {
    leave(runs(2));
    Path last = records(dir).get(3);
    Files.write(last, Arrays.copyOf(Files.readAllBytes(last), 100));

    Counters counters = deliver(withKey("hunter2"), List.of());

    assertThat(server.accepted).isEqualTo(texts(runs(2).subList(0, 3)));
    assertThat(counters.dropped()).isOne();
    assertThat(records(dir)).isEmpty();
  }

  @Test
  void countsARecordThatCannotBeReadAndSendsTheRest() throws IOException {
    leave(runs(2));
    Path first = records(dir).get(0);
    Files.delete(first);
    Files.createDirectory(first);

    Counters counters = deliver(withKey("hunter2"), List.of());

    assertThat(server.accepted).containsExactlyInAnyOrderElementsOf(texts(runs(2).subList(1, 4)));
    assertThat(counters.dropped()).isOne();
  }

  @Test
  void warnsOfAFolderThatIsNotLocal() {
    Path folder = Resend.spoolFolder(Samples.settings("emberline.spool.dir=s3a:/bucket/spool"));

    assertThat(folder).isEqualTo(Resend.spoolFolder(Samples.settings()));
    assertThat(logs.warnings()).singleElement().asString().contains("spool.dir", "a local folder");
  }

  @Test
  void queuesInMemoryWhereItCannotBeWritten() throws IOException {
    Files.writeString(dir.resolve("spool"), "a file is in the way");

    Counters counters = deliver(withKey("hunter2"), runs(2));

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
    assertThat(counters.spooled()).isZero();
    assertThat(logs.warnings())
        .singleElement()
        .asString()
        .contains("spark.emberline.spool.dir", "in memory");
  }

  @Test
  void outlivesACleanerOfTemporaryFolders() throws IOException {
    try (Delivery delivery = Delivery.open(withKey("hunter2"))) {
      delivery.send(event(0, "START"));
      await().until(() -> delivery.counters().sent() == 1);
      Files.move(dir.resolve("spool"), dir.resolve("bin"));
      delivery.send(event(0, "COMPLETE"));
      await().until(() -> delivery.counters().sent() == 2);
      assertThat(delivery.counters().spooled()).isEqualTo(2);
    }
  }

  /** A driver that spools and then waits to be killed. */
  public static void main(String[] arguments) throws IOException {
    Delivery delivery =
        Delivery.open(spooling(Path.of(arguments[0]), List.of("type=http", "url=" + arguments[1])));
    runs(2).forEach(delivery::send);
    await().forever().until(() -> delivery.counters().spooled() == 4);
    System.out.println("spooled");
    System.in.read();
  }

  @Test
  void leavesALivingDriversEventsAloneAndAdoptsThemAfterAKill() throws Exception {
    server.script = request -> request.header("Content-Encoding") == null ? 503 : 200;
    Settings successor = spooling(dir, server.transport("compression=gzip"));
    String java = System.getProperty("java.home") + "/bin/java";
    Process driver =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                dir.toString(),
                server.url())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(driver.getInputStream().read()).isEqualTo('s');
      deliver(successor, List.of());
      assertThat(server.accepted).isEmpty();
    } finally {
      driver.destroyForcibly().waitFor();
    }

    deliver(successor, List.of());

    assertThat(server.accepted).isEqualTo(texts(runs(2)));
  }

  @Test
  @Tag("slow")
  void heapStaysFlatOverAHundredThousandEventsWithTheDestinationDown() throws IOException {
    server.script = request -> 503;
    String padding = "x".repeat(2_000);
    long[] used = new long[2];
    Delivery delivery =
        Delivery.open(
            withKey("k3y", "emberline.spool.maxSize=8m", "emberline.shutdown.timeout=0s"));
    for (int sent = 1; sent <= 100_000; sent++) {
      delivery.send(event((sent - 1) / 2, sent % 2 == 1 ? "START" : "COMPLETE", padding));
      if (sent % 10_000 == 0) {
        long total = sent;
        await().atMost(Duration.ofMinutes(2)).until(() -> delivery.counters().spooled() == total);
      }
      if (sent == 10_000 || sent == 100_000) {
        System.gc();
        used[sent / 100_000] = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      }
    }
    delivery.close();

    // The 90,000 events between the two readings weigh 190 MB.
    assertThat(used[1] - used[0]).isLessThan(4 << 20);
    assertThat(records(dir))
        .hasSizeLessThanOrEqualTo(2048)
        .hasSize(100_000 - (int) delivery.counters().dropped());
    assertThat(logs.warnings())
        .hasSizeLessThan(10)
        .anyMatch(line -> line.contains("spool.maxSize"));
  }

  @Test
  void rotatedKeysShareOneLimitAndOtherAddressesKeepTheirs() throws IOException {
    server.script = request -> 401;
    String limit = "emberline.spool.maxSize=40k";
    deliver(withKey("k3y", "transport.endpoint=/elsewhere"), runs(20));

    for (int night = 0; night < 5; night++) {
      deliver(withKey("key-" + night, limit), runs(4));
    }

    // Those of the other address, last night's and tonight's.
    assertThat(records(dir)).hasSize(40 + 8 + 8);
    assertThat(logs.all()).contains("Removed 8 lineage event(s)", "other credentials");
  }

  @Test
  void removesOldFoldersUnlessItCanSendThem() throws IOException {
    leave(runs(1));
    leave(runs(2), "transport.endpoint=/old");
    List<Path> old = records(dir);
    leave(runs(3), "transport.endpoint=/recent");
    FileTime longAgo = FileTime.from(Instant.now().minus(Duration.ofDays(31)));
    for (Path record : old) {
      Files.setLastModifiedTime(record.getParent(), longAgo);
    }

    deliver(withKey("hunter2"), List.of());

    assertThat(logs.all()).contains("Removed 4 lineage event(s)", "30 days");
    assertThat(server.accepted).isEqualTo(texts(runs(1)));
    assertThat(records(dir)).hasSize(6);
  }

  @Test
  void namesADestinationsFolderAsVersionOneDid() throws IOException {
    List<String> transport =
        List.of("type=http", "url=http://127.0.0.1:1", "auth.apiKey=k3y", "headers.X-Team=data");

    try (Delivery delivery =
        Delivery.open(spooling(dir, transport, "emberline.shutdown.timeout=0s"))) {
      delivery.send(event(0, "START"));
      await().atMost(Duration.ofMinutes(1)).until(() -> delivery.counters().spooled() == 1);
    }

    assertThat(records(dir).get(0).getParent().getFileName().toString())
        .startsWith("v1-29a9b6637b0cf56e-");
  }
}
