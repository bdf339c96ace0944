package io.emberline.it.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.OwnSchemas;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import io.emberline.it.harness.SparkApp;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However the driver goes, the application's run ends, and no run is left open. */
class EndingsIT {
  private static final String TOKEN = "t0ken-of-a-write";

  @TempDir Path folder;

  /** Writes once, then ends as its argument says. */
  public static final class Driver {
    public static void main(String[] args) throws Exception {
      SparkSession spark = SparkSession.builder().getOrCreate();
      spark.range(0, 10, 1, 1).selectExpr("string(id)").write().text("first");
      spark.range(1).write().format("noop").option("token", TOKEN).mode("append").save();
      if (args[0].equals("throw")) {
        throw new IllegalStateException("the driver's own bug with " + TOKEN);
      } else if (args[0].equals("finally")) {
        try {
          throw new IllegalStateException("the driver's own bug with " + TOKEN);
        } finally {
          spark.stop();
        }
      } else if (args[0].equals("stop")) {
        failAndGoOn(spark);
        spark.stop();
      } else if (args[0].equals("exit")) {
        failAndGoOn(spark);
        spark.stop();
        Thread.sleep(5_000); // as if it uploaded its result
        System.exit(args.length + 1);
      } else if (args[0].equals("second")) {
        spark.stop();
        SparkSession.builder().config("spark.app.name", "Second").getOrCreate();
        throw new IllegalStateException("the second step's bug");
      } else if (args[0].equals("leave")) {
        Thread writer = new Thread(() -> hang(spark));
        writer.setDaemon(true);
        writer.start();
        while (spark.sparkContext().statusTracker().getActiveJobIds().length == 0
            || !Files.exists(Paths.get("never"))) {
          Thread.sleep(20);
        }
      } else if (args[0].equals("halt")) {
        spark.stop();
        Runtime.getRuntime().halt(0);
      } else if (args[0].equals("hang")) {
        hang(spark);
      }
    }

    private static void hang(SparkSession spark) {
      String pause = "java_method('java.lang.Thread', 'sleep', 300000L)";
      spark.range(1).selectExpr(pause).write().text("never");
    }

    private static void failAndGoOn(SparkSession spark) {
      assertThatThrownBy(() -> spark.range(1).selectExpr("string(id)").write().text("first"));
    }
  }

  private Process start(String ending) throws IOException {
    SparkApp.stopRunning();
    return Jvm.start(folder, SparkApp.defaults(folder), Driver.class.getName(), ending);
  }

  private Runs runs() {
    return new EventFile(folder.resolve("events.jsonl")).all();
  }

  @Test
  void programThatHandlesAFailureAndStopsSparkCompletes() throws Exception {
    assertThat(Jvm.finish(start("stop"))).isZero();

    assertThat(runs().actions().get(1).types()).endsWith("FAIL");
    assertThat(runs().application().types()).containsExactly("START", "RUNNING", "COMPLETE");
    assertThat(ending(runs().application()).get("seen").asBoolean()).isTrue();
  }

  @Test
  void statusOfSystemExitFailsTheApplicationAndAHandledFailureIsNotItsCause() throws Exception {
    assertThat(Jvm.finish(start("exit"))).isEqualTo(2);

    JsonNode error = runs().application().runFacet("errorMessage");
    assertThat(runs().application().types()).endsWith("FAIL");
    assertThat(error.get("message").asText()).isEqualTo("The program exited with status 2");
    assertThat(error.get("stackTrace").asText()).contains("EndingsIT$Driver.main");
  }

  @Test
  void eachContextHasItsOwnEnding() throws Exception {
    assertThat(Jvm.finish(start("second"))).isEqualTo(1);

    assertThat(runs().events())
        .filteredOn(event -> !event.at("/run/facets/emberline_ending").isMissingNode())
        .extracting(event -> event.at("/job/name").asText() + " " + event.get("eventType").asText())
        .containsExactlyInAnyOrder("test_app COMPLETE", "second FAIL");
  }

  @Test
  void programThatLeavesAnActionRunningIsAborted() throws Exception {
    assertThat(Jvm.finish(start("leave"))).isZero();

    assertThat(runs().application().types()).endsWith("ABORT");
    assertThat(ending(runs().application()).get("reason").asText())
        .contains("while an action was running");
  }

  private static JsonNode ending(Run application) {
    OwnSchemas.check("EmberlineEndingRunFacet", application.runFacet("emberline_ending"));
    return application.runFacet("emberline_ending");
  }

  @Test
  void usageIsSentByTheTimeStopReturns() throws Exception {
    assertThat(Jvm.finish(start("halt"))).isZero();

    Run application = runs().application();
    assertThat(application.types()).containsExactly("START", "RUNNING");
    assertThat(application.runFacet("emberline_usage").get("outputBytes").asLong()).isPositive();
  }

  @Test
  void eventThatKeepsFailingLeavesTimeForTheApplicationsEnding() throws Exception {
    List<JsonNode> accepted = new CopyOnWriteArrayList<>();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        request -> {
          JsonNode event = new ObjectMapper().readTree(request.getRequestBody());
          boolean takes = event.path("outputs").isEmpty() && accepted.add(event);
          request.sendResponseHeaders(takes ? 201 : 504, -1);
          request.close();
        });
    server.start();
    Map<String, String> settings = SparkApp.defaults(folder);
    settings.remove("spark.openlineage.transport.location");
    settings.put("spark.openlineage.transport.type", "http");
    settings.put(
        "spark.openlineage.transport.url", "http://127.0.0.1:" + server.getAddress().getPort());
    settings.put("spark.emberline.spool.dir", folder.resolve("spool").toString());
    SparkApp.stopRunning();

    try {
      assertThat(Jvm.finish(Jvm.start(folder, settings, Driver.class.getName(), "stop"))).isZero();
    } finally {
      server.stop(0);
    }

    assertThat(new Runs(accepted).application().startAndEnding())
        .containsExactly("START", "COMPLETE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"throw", "finally"})
  void uncaughtExceptionFailsTheApplication(String ending) throws Exception {
    assertThat(Jvm.finish(start(ending))).isEqualTo(1);

    assertThat(runs().only().writes().values())
        .extracting(figures -> figures.rows)
        .containsExactly(10L);
    assertThat(runs().application().types()).containsExactly("START", "RUNNING", "FAIL");
    assertThat(runs().application().runFacet("errorMessage").get("message").asText())
        .isEqualTo("the driver's own bug with ***");
    assertThat(runs().text()).doesNotContain(TOKEN);
    assertThat(folder.resolve("stderr")).content().contains("the driver's own bug");
  }

  @Test
  void sigtermAbortsTheOpenRunBeforeTheApplicationEnds() throws Exception {
    Process driver = start("hang");
    try {
      await().atMost(Duration.ofMinutes(2)).until(() -> runs().actions().size() == 2);
    } finally {
      driver.destroy();
    }
    Jvm.finish(driver);

    assertThat(runs().events())
        .extracting(event -> event.get("eventType").asText())
        .containsExactly("START", "START", "COMPLETE", "START", "ABORT", "RUNNING", "ABORT");
  }

  @Test
  void endingOfAProgramThatLivesOnIsNotSeen() {
    Run application = SparkApp.with().stop().application();

    assertThat(application.startAndEnding()).containsExactly("START", "COMPLETE");
    assertThat(ending(application).get("seen").asBoolean()).isFalse();
  }
}
