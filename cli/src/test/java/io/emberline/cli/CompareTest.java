package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static io.emberline.cli.Sample.log;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompareTest {
  @TempDir Path folder;

  @Test
  void showsRowsBytesTimeAndSchema() throws IOException {
    Invocation compare =
        compare(
            log(
                action("START", "a", 0),
                action("COMPLETE", "a", 10)
                    .writes("/out", 1000, 2048)
                    .columns("id", "integer", "note", "string")),
            log(
                action("START", "a", 0),
                action("COMPLETE", "a", 15)
                    .writes("/out", 250, 2048)
                    .columns("id", "long", "day", "date")));

    assertThat(compare.out().lines())
        .containsExactly(
            "/out",
            "  rows            1,000 -> 250            -75.0%",
            "  bytes         2.0 KiB -> 2.0 KiB        same",
            "  time           10.0 s -> 15.0 s         +50.0%",
            "  schema  changed id (integer -> long)",
            "          added day (date)",
            "          removed note (string)",
            "",
            "Compared 1 output.");
    assertThat(compare.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "1000, 500, 50%, 0",
    "1000, 499, 50%, 1",
    "1000, 499, 50, 1",
    "1000, 999, 0%, 1",
    "1000, 995, 0.5%, 0",
    "1000, 0, 100%, 0",
    "1000, 9000, 0%, 0",
    "0, 0, 0%, 0",
    "9007199254740993, 9007199254740992, 0%, 1"
  })
  void failsOnlyOnALargerDrop(long before, long after, String limit, int exit) throws IOException {
    assertThat(compare(wrote(before), wrote(after), "--max-row-drop", limit).exitCode())
        .isEqualTo(exit);
  }

  @ParameterizedTest
  @ValueSource(strings = {"half", "-5%", "101%", "0.5"})
  void refusesAnUnclearLimit(String limit) throws IOException {
    Invocation compare = compare(wrote(1), wrote(1), "--max-row-drop=" + limit);

    assertThat(compare.err()).contains("'" + limit + "' is ");
    assertThat(compare.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"FAIL, ended in FAIL", "ABORT, ended in ABORT", "RUNNING, has no ending"})
  void anUncommittedWriteIsAMissingOutput(String type, String why) throws IOException {
    Invocation compare =
        compare(wrote(10), log(action(type, "a", 1).writes("/out", 10)), "--max-row-drop=100%");

    assertThat(compare.out()).contains("MISSING", why, "FAILED  /out is missing");
    assertThat(compare.exitCode()).isEqualTo(1);
  }

  @Test
  void doesNotTakeUnmeasuredRowsForNoneNorPassThem() throws IOException {
    Invocation compare = compare(wrote(10), wrote(), "--max-row-drop=50%");

    assertThat(compare.out())
        .contains("10 -> -", "FAILED  /out: its rows were measured in the old log, but not");
    assertThat(compare.exitCode()).isEqualTo(1);
  }

  @Test
  void passesAnOutputThatNeverHadACount() throws IOException {
    Invocation compare = compare(wrote(), wrote(), "--max-row-drop=50%");

    assertThat(compare.out())
        .contains("NOT CHECKED  /out: its rows were not measured in either log");
    assertThat(compare.exitCode()).isZero();
  }

  @Test
  void appendsAddUpAndAnOverwriteStartsAnew() throws IOException {
    String appends =
        log(
            action("COMPLETE", "create", 1).writes("/out").lifecycle("CREATE"),
            action("COMPLETE", "a", 2).writes("/out", 60),
            action("COMPLETE", "b", 3).writes("/out", 40));
    String overwriteFirstInFile =
        log(action("COMPLETE", "c", 4).writes("/out", 7).lifecycle("OVERWRITE")) + appends;

    assertThat(compare(appends, overwriteFirstInFile).out()).contains(" 100 -> 7 ");
  }

  @Test
  void countsOnceAWriteThatOpenLineageSparkReportsInTwoRuns() {
    String log = "src/test/resources/openlineage-spark.log";

    assertThat(Invocation.of("compare", log, log).out()).contains("1,250 -> 1,250");
  }

  @Test
  void foldsDatesAndIdsInNames() throws IOException {
    String monday =
        log(
            action("COMPLETE", "a", 1).writes("/out_2026-03-02", 10),
            action("COMPLETE", "b", 2).writes("/stage_ffa5f858371e4d96", 10));
    String tuesday = monday.replace("03-02", "03-03").replace("ffa5f858", "8b52485d");

    assertThat(compare(monday, tuesday, "--max-row-drop=0%").out())
        .contains("/out_{date}", "/stage_{id}", "PASSED");
  }

  @Test
  void masksOtherPartsOfNames() throws IOException {
    String monday = log(action("COMPLETE", "a", 1).writes("/out/batch-17", 10));
    String tuesday = monday.replace("batch-17", "batch-18");

    assertThat(compare(monday, tuesday, "--max-row-drop=0%").out()).contains("MISSING", "NEW");
    assertThat(compare(monday, tuesday, "--max-row-drop=0%", "--mask=batch-\\d+").out())
        .contains("/out/*", "PASSED");
  }

  @Test
  void aMergeCountsItsChangesAndNotItsCopies() throws IOException {
    Sample large = action("COMPLETE", "a", 1).writes("/out", 60_900);
    large
        .ofDataset("/outputFacets/emberline_rowChanges")
        .put("inserted", 800)
        .put("updated", 100)
        .put("copied", 60_000);
    Sample small = action("COMPLETE", "a", 1).writes("/out", 1_000);
    small
        .ofDataset("/outputFacets/emberline_rowChanges")
        .put("inserted", 850)
        .put("deleted", 60)
        .put("copied", 150);

    assertThat(compare(log(large), log(small), "--max-row-drop=30%").out())
        .contains(" 900 -> 910 ", "(inserted, updated or deleted)", "PASSED");
  }

  @Test
  void overwritesOfDifferentPartitionsAddUp() throws IOException {
    String backfill =
        log(overwrite("a", 1, 100, "dt=2026-03-01"), overwrite("b", 2, 20, "dt=2026-03-02"));

    assertThat(compare(backfill, backfill + log(overwrite("c", 3, 3, "dt=2026-03-02"))).out())
        .contains(" 120 -> 103 ");
  }

  @Test
  void claimsNoTotalWhenPartOfAWriteWasReplaced() throws IOException {
    String both = log(overwrite("a", 1, 100, "region=eu", "region=us"));

    assertThat(compare(both, both + log(overwrite("b", 2, 30, "region=us"))).out())
        .contains(" 100 -> >=30");
  }

  private static Sample overwrite(String run, long second, long rows, String... partitions) {
    Sample write = action("COMPLETE", run, second).writes("/out", rows).lifecycle("OVERWRITE");
    for (String partition : partitions) {
      write
          .ofDataset("/outputFacets/subset/outputCondition")
          .put("type", "location")
          .withArray("locations")
          .add("/out/" + partition);
    }
    return write;
  }

  @Test
  void aLogWithoutEventsDoesNotPass() throws IOException {
    Invocation compare = compare(wrote(1), "Killed\n", "--max-row-drop=50%");

    assertThat(compare.err()).contains("no events in", "new.log");
    assertThat(compare.exitCode()).isEqualTo(2);
  }

  private static String wrote(long... rows) {
    return log(action("COMPLETE", "a", 1).writes("/out", rows));
  }

  private Invocation compare(String before, String after, String... options) throws IOException {
    List<Object> args = new ArrayList<>(List.of("compare"));
    args.add(Files.writeString(folder.resolve("old.log"), before));
    args.add(Files.writeString(folder.resolve("new.log"), after));
    args.addAll(List.of(options));
    return Invocation.of(args.toArray());
  }
}
