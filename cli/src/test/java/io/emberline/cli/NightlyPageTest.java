package io.emberline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of docs/nightly.md on four weeks of a pipeline, and compares what they print.
 */
class NightlyPageTest {
  private static final Pattern COMMAND =
      Pattern.compile("(?m)(?:^|bash_command=\")emberline ([^\"\\n]+)");

  @TempDir Path folder;

  private static void night(Nights.Launch run, double share) {
    long rows = Math.round(share * (run.night % 7 < 5 ? 20_000 : 9_000));
    run.step().reads("/landing/orders", rows).writes("/staging/orders", rows);
    run.step().reads("/staging/orders", rows).writes("/staging/revenue", 5);
  }

  private static String block(String page, String language) {
    return page.split("```" + language + "\\n", -1)[1].split("```", -1)[0];
  }

  @Test
  void theCommandsPassAHealthyNightAndStopABadOne() throws IOException {
    String page = Files.readString(Path.of("../docs/nightly.md"));
    Files.writeString(folder.resolve("rules.yml"), block(page, "yaml"));
    Path events = Files.createDirectory(folder.resolve("events")).resolve("nights.jsonl");
    AtomicInteger posts = new AtomicInteger();
    HttpServer chat =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    chat.createContext(
        "/",
        exchange -> {
          posts.incrementAndGet();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    chat.start();
    String commands = page.replace("/var/lib/emberline", folder.toString());
    Map<String, String> environment =
        Map.of("ALERT_WEBHOOK", "http://localhost:" + chat.getAddress().getPort());
    try {
      Nights nights = Nights.of(28, run -> night(run, 1));
      Files.writeString(events, nights.toString());
      List<Invocation> healthy = runAll(commands, environment);
      Files.writeString(events, nights.launch(28, 0, run -> night(run, 0.5)).toString());
      List<Invocation> bad = runAll(commands, environment);

      assertThat(healthy).map(Invocation::exitCode).containsExactly(0, 0, 0, 0, 0);
      assertThat(healthy).map(Invocation::err).containsOnly("");
      assertThat(bad).map(Invocation::exitCode).containsExactly(1, 0, 1, 1, 1);
      assertThat(page).contains(healthy.get(0).out(), bad.get(0).out(), bad.get(1).out());
      assertThat(posts).hasValue(1);
    } finally {
      chat.stop(0);
    }
  }

  private static List<Invocation> runAll(String page, Map<String, String> environment) {
    return COMMAND
        .matcher(page)
        .results()
        .map(
            command ->
                new Invocation()
                    .withEnvironment(environment)
                    .run(InputStream.nullInputStream(), (Object[]) command.group(1).split(" ", -1)))
        .collect(Collectors.toList());
  }
}
