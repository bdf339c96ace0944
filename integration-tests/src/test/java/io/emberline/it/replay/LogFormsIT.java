package io.emberline.it.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Replayed;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.Runs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec$;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One real log, in the forms in which clusters and people leave logs behind. */
class LogFormsIT {
  private static List<String> lines;
  private static Replayed whole;

  @TempDir Path folder;

  @BeforeAll
  static void replayThePlainLog() throws IOException {
    lines = SampleLog.lines();
    whole = Replayed.of(Files.write(Replayed.newFolder().resolve("log"), lines));
    assertThat(whole.runs.actions())
        .extracting(run -> run.types().get(1))
        .containsExactly("COMPLETE", "FAIL", "COMPLETE");
  }

  private static byte[] packed(String codec, List<String> part) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        codec.equals("gz")
            ? new GZIPOutputStream(bytes, true)
            : CompressionCodec$.MODULE$
                .createCodec(new SparkConf(false), codec)
                .compressedContinuousOutputStream(bytes)) {
      for (String line : part) {
        out.write((line + "\n").getBytes(UTF_8));
        out.flush();
      }
    }
    return bytes.toByteArray();
  }

  private Replayed replayText(String text) throws IOException {
    return Replayed.of(Files.writeString(folder.resolve("log"), text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4", "lzf", "snappy", "zstd", "gz"})
  void compressedLogGivesTheSameEventsAndCutAnywhereInventsNoEnding(String codec)
      throws IOException {
    byte[] bytes = packed(codec, lines);
    Path log = Files.write(folder.resolve("app-1." + codec + ".inprogress"), bytes);
    assertThat(Replayed.of(log).runs.events()).isEqualTo(whole.runs.events());

    Random random = new Random(codec.hashCode());
    for (int i = 0; i < 4; i++) {
      Files.write(log, Arrays.copyOf(bytes, bytes.length * (50 + random.nextInt(40)) / 100));
      Replayed cut = Replayed.of(log);

      assertThat(cut.status).as(cut.err).isZero();
      assertThat(cut.err).contains("has no end");
      assertThat(cut.runs.application().types()).containsExactly("START", "RUNNING");
      assertThat(cut.runs.application().id()).isEqualTo(whole.runs.application().id());
      for (Run run : cut.runs.actions()) {
        if (!run.types().contains("RUNNING")) {
          assertThat(whole.runs.events()).containsAll(run.events());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"Event\":\"org.apache.spark.sql.exec"})
  void actionWhoseLastLineIsLostIsNotCalledAborted(String remains) throws IOException {
    List<String> log = new ArrayList<>(lines);
    log.set(SampleLog.lineWith("SQLExecutionEnd"), remains);

    Runs runs = replayText(String.join("\n", log) + "\n").runs;

    assertThat(runs.actions())
        .filteredOn(run -> run.id().equals(whole.runs.actions().get(0).id()))
        .flatExtracting(Run::types)
        .containsExactly("START", "RUNNING");
    assertThat(runs.application().types()).endsWith("COMPLETE");
    assertThat(runs.application().runFacet("emberline_ending").get("seen").asBoolean()).isFalse();
  }

  @Test
  void applicationThatEndsWhileAJobRunsIsAborted() throws IOException {
    List<String> log = new ArrayList<>(lines.subList(0, SampleLog.lineWith("ListenerJobEnd")));
    log.add(lines.get(SampleLog.lineWith("ApplicationEnd")));

    Runs runs = replayText(String.join("\n", log) + "\n").runs;

    runs.only("ABORT");
    assertThat(runs.application().types()).endsWith("ABORT");
  }

  @Test
  void logThatEndsInsideAnActionGivesItsStagesAndTheUsageSoFar() throws IOException {
    int end = SampleLog.lineWith("SQLExecutionEnd");

    Replayed cut = replayText(String.join("\n", lines.subList(0, end)) + "\n{\"Event\":\"SparkL");

    Run write = cut.runs.actions().get(0);
    assertThat(write.types()).containsExactly("START", "RUNNING");
    assertThat(write.id()).isEqualTo(whole.runs.actions().get(0).id());
    assertThat(write.runFacet("emberline_stages").get("stages")).hasSize(1);
    assertThat(write.ending().at("/outputs/0/outputFacets/outputStatistics").isMissingNode())
        .isTrue();
    assertThat(cut.runs.application().runFacet("emberline_usage").get("taskMillis").asLong())
        .isPositive();
    assertThat(cut.runs.application().problems())
        .anyMatch(problem -> problem.endsWith("is cut off"));
  }

  @Test
  void rollingLogIsReadInOrderAlsoFromAHistoryServersArchive() throws IOException {
    Path archive = folder.resolve("eventLogs-app-1.zip");
    Path rolling = Files.createDirectory(folder.resolve("eventlog_v2_app-1"));
    Files.createFile(rolling.resolve("appstatus_app-1"));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (int i = 12; i > 0; i--) {
        String name = "events_" + i + "_app-1.zstd";
        byte[] part =
            packed("zstd", lines.subList(lines.size() * (i - 1) / 12, lines.size() * i / 12));
        Files.write(rolling.resolve(name), part);
        zip.putNextEntry(new ZipEntry("eventlog_v2_app-1/" + name));
        zip.write(part);
      }
    }
    assertThat(Replayed.of(rolling).runs.events()).isEqualTo(whole.runs.events());
    assertThat(Replayed.of(archive).runs.events()).isEqualTo(whole.runs.events());

    Files.delete(rolling.resolve("events_5_app-1.zstd"));
    assertThat(Replayed.of(rolling).runs.application().problems())
        .contains("The log lacks a file before events_6_app-1.zstd");
  }

  @Test
  void filesOfDatabricksAreOneLogWithEventsOfTheirOwn() throws IOException {
    String header =
        "{\"Event\":\"DBCEventLoggingListenerMetadata\",\"Spark Version\":\"3.5.0\",\"Rollover Number\":";
    int half = lines.size() / 2;
    List<String> first = new ArrayList<>(lines.subList(1, half));
    first.add(0, header + "0}");
    first.add("{\"Event\":\"com.databricks.sql.QueryProfile\",\"time\":1}");
    List<String> current = new ArrayList<>(lines.subList(half, lines.size() - 1));
    current.add(0, header + "1}");
    Files.write(folder.resolve("eventlog-2026-03-01--06-00.gz"), packed("gz", first));
    Files.write(folder.resolve("eventlog"), current);

    Replayed replay = Replayed.of(folder);

    assertThat(replay.runs.actions()).hasToString(whole.runs.actions().toString());
    assertThat(replay.runs.application().types()).containsExactly("START", "RUNNING");
    assertThat(replay.runs.application().runFacet("processing_engine").get("version").asText())
        .isEqualTo("3.5.0");
  }

  @Test
  void logFromBeforeSpark34GivesTheSameRunsWithoutRootsOrErrors() throws IOException {
    String old =
        SampleLog.text()
            .replaceAll("\"rootExecutionId\":\\d+,|\"Partition ID\":\\d+,", "")
            .replace("spark.sql.execution.root.id", "unknown")
            .replace("\"errorMessage\":", "\"unknown\":")
            // In those versions it was Delta's commands that ran their query inside them.
            .replaceAll(
                "Execute (SaveAsV1Table|CreateDataSourceTableAsSelect)Command", "AppendDataExecV1");

    Replayed replay = replayText(old);

    assertThat(replay.runs.actions())
        .extracting(run -> List.of(run.types(), run.reads(), run.writes()))
        .isEqualTo(
            whole.runs.actions().stream()
                .map(run -> List.of(run.types(), run.reads(), run.writes()))
                .collect(Collectors.toList()));
    assertThat(replay.runs.actions().get(1).runFacet("errorMessage").get("message").asText())
        .contains("no such order");
  }

  @Test
  void databricksOwnDeltaWriteGivesItsFolderAndFigures() throws IOException {
    String log =
        SampleLog.text()
            .replaceAll(
                "InsertIntoHadoopFsRelationCommand (file:[^,]+), ",
                "WriteIntoDeltaCommand OutputSpec($1,Map(),")
            .replace("InsertIntoHadoopFsRelationCommand", "WriteIntoDeltaCommand");

    Run write = replayText(log).runs.actions().get(0);

    assertThat(write.jobName()).contains("write_into_delta_command");
    assertThat(write.writes()).isEqualTo(whole.runs.actions().get(0).writes());
  }

  @Test
  void cancelledActionIsAborted() throws IOException {
    String log =
        SampleLog.text().replaceFirst("\"errorMessage\":\"", "$0Job 0 cancelled by the user");

    assertThat(replayText(log).runs.actions().get(0).types()).containsExactly("START", "ABORT");
  }

  @Test
  void damagedLineCostsOnlyTheFiguresOfItsAction() throws IOException {
    List<String> damaged = new ArrayList<>(lines);
    int task = SampleLog.lineWith("SparkListenerTaskEnd");
    damaged.set(task, "{\"Event\":\"SparkListenerTaskEnd\",\"password\":hunter2}");

    Replayed replay = replayText(String.join("\n", damaged));

    assertThat(replay.err)
        .contains("Line " + (task + 1) + " of log is damaged")
        .doesNotContain("hunter2");
    assertThat(replay.runs.actions().get(0).problems()).singleElement().asString().contains("gap");
    assertThat(replay.runs.actions().get(2)).hasToString(whole.runs.actions().get(2).toString());
  }

  @Test
  void logSavedByAWindowsEditorGivesTheSameEvents() throws IOException {
    Replayed replay = replayText("\uFEFF" + SampleLog.text().replace("\n", "\r\n") + "\r\n");

    assertThat(replay.runs.events()).isEqualTo(whole.runs.events());
  }

  @Test
  void folderIsReadAsAJobThatGoesPastWhatIsNoLog() throws IOException {
    Files.write(folder.resolve("app-1"), lines);
    Files.writeString(
        Files.createDirectory(folder.resolve("retried")).resolve("app-1_2"),
        SampleLog.text().replace("\"App Name\":", "\"App Attempt ID\":\"2\",\"App Name\":"));
    Files.writeString(folder.resolve("notes\u001b[2J.txt"), "Nothing to see\n");
    Files.createFile(folder.resolve("app-2.inprogress"));
    Files.createFile(folder.resolve("_SUCCESS"));

    Replayed replay = Replayed.of(folder);

    assertThat(replay.status).isZero();
    assertThat(replay.err.lines().filter(line -> line.startsWith("["))).hasSize(4);
    assertThat(replay.err)
        .contains("notes [2J.txt is not a Spark event log.", "app-2.inprogress is empty.");
    assertThat(replay.runs.events()).containsSubsequence(whole.runs.events());
    assertThat(replay.runs.actions()).hasSize(6);
  }

  @Test
  void sinceGoesByTheLogsOwnTimesAndSparesOldFilesTheReading() throws IOException {
    Path log = Files.write(folder.resolve("log"), lines);
    JsonNode ending = whole.runs.application().ending();
    Instant end = Instant.parse(ending.get("eventTime").asText());
    Files.setLastModifiedTime(log, FileTime.from(end.plusSeconds(3600)));

    assertThat(Replayed.of("--since", end, log).runs.events()).isEqualTo(whole.runs.events());
    Replayed copiedLater = Replayed.of("--since", end.plusSeconds(1), log);
    assertThat(copiedLater.runs.events()).isEmpty();
    assertThat(copiedLater.status).isZero();
    assertThat(Replayed.of(log, "--since=" + end.plusSeconds(7200)).err).contains("Found 0 logs");
  }

  @Test
  void replaysOwnSettingsWinAndTheLogsDestinationIsNeverUsed() throws IOException {
    Path logged = folder.resolve("logged.jsonl");
    String log =
        SampleLog.text()
            .replaceAll("(transport\\.location\":\")[^\"]*", "$1" + logged)
            .replace(
                "\"Spark Properties\":{",
                "\"Spark Properties\":{\"spark.openlineage.namespace\":\"old\",");

    Replayed replay =
        Replayed.with(
            Map.of("spark.openlineage.namespace", "new"),
            Files.writeString(folder.resolve("log"), log));

    assertThat(replay.runs.events())
        .extracting(event -> event.at("/job/namespace").asText())
        .containsOnly("new");
    assertThat(logged).doesNotExist();
  }

  @Test
  void mistakesAreNamedAndSetTheStatus() throws IOException {
    Replayed missing =
        Replayed.of(folder.resolve("nowhere"), Files.write(folder.resolve("log"), lines));
    assertThat(missing.status).isOne();
    assertThat(missing.err).contains("nowhere cannot be read: there is no such file");
    assertThat(missing.runs.actions()).hasSize(3);

    Replayed badTime = Replayed.of("--since", "yesterday", folder);
    assertThat(badTime.status).isEqualTo(2);
    assertThat(badTime.err).startsWith("--since is 'yesterday', expected");

    Replayed badTransport =
        Replayed.with(Map.of("spark.openlineage.transport.type", "htp"), folder);
    assertThat(badTransport.status).isEqualTo(2);
    assertThat(badTransport.err).contains("spark.openlineage.transport.type");
  }
}
