package io.emberline.it.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.emberline.it.harness.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The built jar on the events of a real job. {@link ReportIT} covers the report. */
class CommandsIT {
  private final Pipeline job = Pipeline.get();

  @TempDir Path folder;
  private Path log;

  @BeforeEach
  void saveLog() throws IOException {
    log = Pipeline.asLog(job.events, folder.resolve("driver.log"));
  }

  @Test
  void tailTellsWhatIsOnDisk() throws Exception {
    Cli tail = Cli.run(folder, Cli.command("1g", "tail").redirectInput(log.toFile()));

    String orders =
        String.format(
            Locale.ROOT,
            " +5,000 rows +%.1f KiB +2 files +\\Q%s\\E",
            job.ordersOnDisk.bytes / 1024.0,
            job.orders);
    assertThat(tail.out)
        .containsPattern("wrote" + orders)
        .containsPattern("read" + orders)
        .containsPattern("wrote +4 rows .*/totals")
        .containsPattern("target +- +- +- .*/report")
        .contains("RETRIES", "no such region", ": 3 runs, 1 failed")
        .doesNotContain("\033");
    assertThat(tail.err).isEmpty();
    assertThat(tail.exitCode).isZero();
  }

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void tailPrintsWhileItsInputIsOpenAndEndsQuietlyWhenItsReaderLeaves() throws Exception {
    Path err = folder.resolve("stderr");
    Process tail = Cli.command("1g", "tail").redirectError(err.toFile()).start();
    try {
      tail.getOutputStream().write((job.events.get(0) + "\n").getBytes(UTF_8));
      tail.getOutputStream().flush();
      try (BufferedReader out =
          new BufferedReader(new InputStreamReader(tail.getInputStream(), UTF_8))) {
        assertThat(out.readLine()).startsWith("== test_app started");
      }
      tail.getOutputStream().write((job.aggregate.ending() + "\n").getBytes(UTF_8));
      tail.getOutputStream().flush();

      assertThat(Jvm.finish(tail)).isZero();
      assertThat(err).isEmptyFile();
    } finally {
      tail.destroyForcibly();
    }
  }

  @Test
  void tailReadsALogFarLargerThanItsHeap() throws Exception {
    String run = job.aggregate.start() + "\n" + job.aggregate.ending() + "\n";
    int runs = (100 << 20) / run.length();
    try (Writer out = Files.newBufferedWriter(log)) {
      for (int i = 0; i < runs; i++) {
        out.write(run.replace(job.aggregate.id(), "run-" + i));
      }
    }

    Cli tail = Cli.run(folder, Cli.command("24m", "tail", log));

    assertThat(tail.err).isEmpty();
    assertThat(tail.out.substring(tail.out.lastIndexOf("== ")))
        .contains(String.format(Locale.ROOT, ": %,d runs", runs));
  }

  @Test
  void compareStopsOnADropOrAMissingOutput() throws Exception {
    Path later = Pipeline.asLog(job.shortNight, folder.resolve("later.log"));

    Cli same = Cli.run(folder, "compare", log, log, "--max-row-drop", "0%");
    Cli less = Cli.run(folder, "compare", log, later, "--max-row-drop", "50%");

    assertThat(same.exitCode).isZero();
    assertThat(less.out)
        .contains(job.orders + " went from 5,000 to 500 rows (-90.0%)", job.totals + " is missing");
    assertThat(less.exitCode).isEqualTo(1);
  }

  @Test
  void resendDeliversTheEventsUnchanged() throws Exception {
    List<String> received = new CopyOnWriteArrayList<>();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/api/v1/lineage",
        exchange -> {
          received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(201, -1);
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();

      Cli resend = Cli.run(folder, "resend", log, "--url", url);

      assertThat(resend.err).isEmpty();
      assertThat(resend.exitCode).isZero();
      assertThat(received)
          .containsExactlyInAnyOrderElementsOf(
              job.events.stream().map(JsonNode::toString).collect(Collectors.toList()))
          .containsSubsequence(job.aggregate.start().toString(), job.aggregate.ending().toString());
    } finally {
      server.stop(0);
    }
  }
}
