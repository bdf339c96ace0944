package io.emberline.transports.internal.send;

import static io.emberline.transports.testing.Samples.event;
import static io.emberline.transports.testing.Samples.records;
import static io.emberline.transports.testing.Samples.runs;
import static io.emberline.transports.testing.Samples.settings;
import static io.emberline.transports.testing.Samples.text;
import static io.emberline.transports.testing.Samples.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import io.emberline.transports.internal.send.SendResult.Kind;
import io.emberline.transports.internal.spool.Spool;
import io.emberline.transports.internal.spool.SpoolAddress;
import io.emberline.transports.internal.spool.SpoolBacklog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Drives the real spool and retry policy against a simulated server, disk and clock. */
class RetryingSenderTest {
  private static final long ROOMY = 1 << 24;

  private Path dir;
  private DeliveryLog log;
  private Random random;
  private List<String> arrived;
  private Function<Envelope, Kind> server;
  private boolean ordered;
  private boolean diskFull;
  private long now;
  private int lastRun;

  @BeforeTry
  void reset() throws IOException {
    dir = Files.createTempDirectory("spool");
    log = new DeliveryLog(settings());
    random = new Random(1);
    arrived = new ArrayList<>();
    server = event -> Kind.ACCEPTED;
    diskFull = false;
  }

  @AfterTry
  void clean() throws IOException {
    try (Stream<Path> files = Files.walk(dir)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  private final class Driver implements Sender {
    final SpoolBacklog backlog;
    final RetryingSender retrying;
    final List<Integer> openRuns = new ArrayList<>();
    int sending;

    Driver(long maxBytes) {
      backlog =
          new SpoolBacklog(
              new Spool(dir.toFile(), this::write),
              SpoolAddress.of("server", "server"),
              "server",
              maxBytes,
              log);
      retrying = new RetryingSender("server", this, backlog, log, 2_000, () -> now, random);
      backlog.adopt();
    }

    private void write(Path file, byte[] bytes) throws IOException {
      Files.write(file, diskFull ? Arrays.copyOf(bytes, bytes.length / 2) : bytes);
      if (diskFull) {
        throw new IOException("No space left on device");
      }
    }

    Envelope produce(int serial) {
      if (openRuns.isEmpty() || random.nextInt(3) == 0) {
        openRuns.add(++lastRun);
        return event(lastRun, "START", "e" + serial);
      }
      int index = random.nextInt(openRuns.size());
      return random.nextInt(3) == 0
          ? event(openRuns.get(index), "RUNNING", "e" + serial)
          : event(openRuns.remove(index), "COMPLETE", "e" + serial);
    }

    int waiting() {
      int[] count = {0};
      backlog.choose(
          (adopted, own) -> {
            count[0] = adopted.size() + own.size();
            return List.of();
          });
      return count[0];
    }

    int exit() {
      int left = waiting();
      long dropped = log.counters().dropped();
      backlog.close("closed", Deadline.after(Duration.ZERO));
      return left - (int) (log.counters().dropped() - dropped);
    }

    void steps(int count) throws InterruptedException {
      for (int i = 0; i < count && waiting() > 0; i++) {
        long wait = retrying.step(0, false, () -> {});
        assertThat(wait)
            .as("events wait, and nothing is planned")
            .isNotEqualTo(RetryingSender.IDLE);
        now += wait;
      }
    }

    @Override
    public List<SendResult> send(List<Envelope> events) throws InterruptedException {
      // Another lane may start and finish while this request is under way, which may be slow.
      if (++sending < lanes() && random.nextBoolean()) {
        now += random.nextInt(10) == 0 ? 3_000 : 0;
        retrying.step(0, false, () -> {});
      }
      sending--;
      List<SendResult> results = new ArrayList<>();
      for (Envelope event : events) {
        Kind kind = server.apply(event);
        boolean answerLost = kind == Kind.UNAVAILABLE && random.nextInt(4) == 0;
        if (kind == Kind.ACCEPTED || answerLost) {
          arrived.add(text(event));
        }
        results.add(SendResult.of(kind, "simulated"));
        if (ordered && kind != Kind.ACCEPTED && kind != Kind.REFUSED) {
          break;
        }
      }
      return results;
    }

    @Override
    public int lanes() {
      return ordered ? 1 : 5;
    }

    @Override
    public int batchSize() {
      return ordered ? 5 : 1;
    }
  }

  @Property(tries = 120, seed = "20260101", shrinking = ShrinkingMode.OFF)
  void everyEventArrivesInItsRunsOrderOrIsCountedAsDropped(
      @ForAll long seed, @ForAll boolean pipelined, @ForAll boolean harsh) throws Exception {
    random = new Random(seed);
    ordered = pipelined;
    long maxBytes = harsh ? 25 * 4096 : ROOMY;
    List<Kind> faults =
        pipelined
            ? List.of(Kind.UNREACHABLE, Kind.DENIED, Kind.UNREACHABLE)
            : List.of(
                Kind.UNAVAILABLE, Kind.MISCONFIGURED, harsh ? Kind.SUSPECT : Kind.UNREACHABLE);
    Set<String> poison = new HashSet<>();
    int[] failureRate = {0};
    server =
        event ->
            poison.contains(text(event))
                ? Kind.REFUSED
                : random.nextInt(100) < failureRate[0]
                    ? faults.get(random.nextInt(3))
                    : Kind.ACCEPTED;
    Map<UUID, List<String>> produced = new LinkedHashMap<>();
    Driver[] drivers = {new Driver(maxBytes), new Driver(maxBytes)};
    for (int action = 0; action < 300; action++) {
      int which = random.nextInt(2);
      int dice = random.nextInt(100);
      if (dice < 55) {
        Envelope event = drivers[which].produce(action);
        produced.computeIfAbsent(event.runId(), run -> new ArrayList<>()).add(text(event));
        if (harsh && random.nextInt(30) == 0) {
          poison.add(text(event));
        }
        drivers[which].backlog.add(event);
      } else if (dice < 85) {
        drivers[which].steps(1 + random.nextInt(3));
      } else if (dice < 90) {
        failureRate[0] = List.of(0, 30, 100, 100).get(random.nextInt(4));
      } else if (dice < 94) {
        diskFull = random.nextInt(3) == 0;
      } else if (dice < 96) {
        drivers[which].backlog.adopt();
      } else {
        diskFull &= harsh;
        drivers[which].exit();
        if (harsh && random.nextBoolean()) {
          tearLastRecord();
        }
        drivers[which] = new Driver(maxBytes);
      }
    }
    failureRate[0] = 0;
    diskFull &= harsh;
    drivers[0].exit();
    drivers[1].backlog.adopt();
    drivers[1].steps(10_000);
    assertThat(drivers[1].exit()).isZero();

    check(produced, harsh);
  }

  private void check(Map<UUID, List<String>> produced, boolean harsh) throws IOException {
    long total = produced.values().stream().mapToLong(List::size).sum();
    assertThat(log.counters().sent() + log.counters().dropped()).isEqualTo(total);
    assertThat(total - new HashSet<>(arrived).size()).isLessThanOrEqualTo(log.counters().dropped());
    if (!harsh) {
      assertThat(log.counters().dropped()).isZero();
    }
    for (List<String> run : produced.values()) {
      assertThat(
              arrived.stream()
                  .map(run::indexOf)
                  .filter(index -> index >= 0)
                  .collect(Collectors.toList()))
          .isSorted();
    }
    assertThat(records(dir)).allMatch(record -> record.toString().contains("-refused"));
  }

  private void tearLastRecord() throws IOException {
    List<Path> records = records(dir);
    records.removeIf(record -> record.toString().contains("-refused"));
    if (!records.isEmpty()) {
      Path last = records.get(records.size() - 1);
      byte[] bytes = Files.readAllBytes(last);
      Files.write(last, Arrays.copyOf(bytes, random.nextInt(Math.max(1, bytes.length))));
    }
  }

  @Property(tries = 20, seed = "7", shrinking = ShrinkingMode.OFF)
  void aServerThatAnswers500AtRandomOrForHoursCostsNoEvent(@ForAll long seed) throws Exception {
    random = new Random(seed);
    ordered = false;
    Driver driver = new Driver(ROOMY);
    runs(30).forEach(driver.backlog::add);
    driver.steps(3);
    server = event -> Kind.SUSPECT;
    driver.steps(3_000);
    server = event -> random.nextInt(5) == 0 ? Kind.SUSPECT : Kind.ACCEPTED;
    driver.steps(3_000);

    assertThat(driver.exit()).isZero();
    assertThat(arrived).containsExactlyInAnyOrderElementsOf(texts(runs(30)));
  }

  @Property(tries = 40, seed = "11", shrinking = ShrinkingMode.OFF)
  void anySetOfBadEventsHoldsBackOnlyItsOwnRuns(@ForAll long seed) throws Exception {
    random = new Random(seed);
    ordered = false;
    Map<UUID, Kind> bad = new HashMap<>();
    List<String> sound = new ArrayList<>();
    server = event -> bad.getOrDefault(event.runId(), Kind.ACCEPTED);
    Driver driver = new Driver(ROOMY);
    for (int run = 0; run < 30; run++) {
      List<Envelope> events = List.of(event(run, "START"), event(run, "COMPLETE"));
      if (random.nextInt(3) == 0) {
        bad.put(new UUID(0, run), random.nextBoolean() ? Kind.UNAVAILABLE : Kind.MISCONFIGURED);
      } else {
        sound.addAll(texts(events));
      }
      events.forEach(driver.backlog::add);
      driver.steps(random.nextInt(4));
    }
    driver.steps(1_000);

    assertThat(arrived).containsAll(sound);
    assertThat(driver.exit()).isEqualTo(2 * bad.size());
  }

  @Example
  void aFullSpoolShedsRunningEventsThenTheOldestEndedRuns() throws Exception {
    Driver driver = new Driver(10 * 4096);
    driver.backlog.add(event(99, "START"));
    driver.backlog.add(event(99, "RUNNING"));
    runs(10).forEach(driver.backlog::add);

    driver.steps(100);
    driver.exit();

    List<String> expected = new ArrayList<>(texts(runs(10).subList(12, 20)));
    expected.add(text(event(99, "START")));
    assertThat(arrived).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(log.counters().dropped()).isEqualTo(13);
  }

  @Example
  void memoryIsBoundedWhileTheDiskIsFull() {
    diskFull = true;
    Driver driver = new Driver(ROOMY);
    for (int run = 0; run < 50; run++) {
      driver.backlog.add(event(run, "COMPLETE", "x".repeat(1 << 20)));
    }
    diskFull = false;

    assertThat(driver.exit()).isBetween(25, 32).isEqualTo(50 - (int) log.counters().dropped());
  }
}
