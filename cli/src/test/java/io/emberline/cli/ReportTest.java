package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static io.emberline.cli.Sample.log;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the page is given. The integration tests look at it in a browser. */
class ReportTest {
  @TempDir Path folder;

  @Test
  void drawsATableThatIsMergedIntoItselfAsOneBox() throws IOException {
    Sample merge = action("COMPLETE", "merge", 1).reads("/t", 1).reads("/new", 1).writes("/t", 2);

    JsonNode picture = block(page(log(merge)), "index").path("picture");

    assertThat(picture.findValuesAsText("title")).containsExactly("new", "t");
    assertThat(picture.path("arrows")).hasSize(1);
  }

  @Test
  void noTwoBoxesHaveOneTitle() throws IOException {
    Sample first = action("COMPLETE", "a", 1).reads("/eu/raw/t").reads("/x");
    Sample second = action("COMPLETE", "b", 2).reads("/us/raw/t").reads("/x");

    JsonNode picture = block(page(log(first, second)), "index").path("picture");

    assertThat(picture.findValuesAsText("title")).hasSize(5).doesNotHaveDuplicates();
  }

  @Test
  void aRunsDetailComesFromAllItsEventsAndItsEndingWins() throws IOException {
    Sample start = action("START", "a", 1).error("early");
    start.at("/job/facets/sql").put("query", "SELECT a");

    String page = page(log(action("FAIL", "a", 1).error("late"), start));

    assertThat(block(page, "details-0").path("0"))
        .hasToString("{\"error\":\"late\",\"sql\":\"SELECT a\"}");
  }

  @Test
  void holdsNoLiteralOfAStatementWhereverItIsQuoted() throws IOException {
    String sql = "INSERT INTO t SELECT concat(name, 'Smith') FROM u WHERE pin = 987654 -- 'Jones'";
    String error =
        "[DATATYPE_MISMATCH] Cannot resolve \"(pin = 987654)\".\n== SQL ==\n"
            + sql
            + "\n+- Filter (x = Jones)";
    Sample failed = action("FAIL", "a", 1).error(error).reads("/u").columns("name", "string");
    failed
        .ofDataset("/inputFacets/icebergScanReport")
        .put("filterDescription", "ref(name=\"pin\") == 987654");
    failed.writes("/t").columns("concat(name, Smith)", "string");
    failed
        .ofDataset("/facets/columnLineage/fields")
        .withObjectProperty("concat(name, Smith)")
        .withArray("inputFields")
        .addObject()
        .put("namespace", "file")
        .put("name", "/u")
        .put("field", "name");
    failed.at("/job").put("name", "nightly.collect.(select_a_from_u_where_n_Smith)");
    failed.at("/job/facets/sql").put("query", sql);
    failed.at("/run/facets/emberline_origin").put("description", sql);
    String trace =
        "  File \"etl.py\", line 4, in f\n    spark.sql(\"... 'Smith'\")\nAnalysisException: "
            + error;
    String log = log(failed, Sample.application("FAIL", 2).error(trace));
    Path verbatim = folder.resolve("verbatim.html");

    String page = page(log);
    Invocation.piping(log, "report", "--verbatim", "-o", verbatim);

    assertThat(block(page, "index") + " " + block(page, "details-0"))
        .contains(
            "FROM u WHERE pin = ?",
            "DATATYPE_MISMATCH",
            "etl.py:4",
            "`pin` == ?",
            "\"concat(name, ?)\"")
        .doesNotContain("Smith", "Jones", "987654");
    assertThat(block(Files.readString(verbatim), "details-0").toString())
        .contains(sql, "+- Filter");
  }

  @Test
  void saysWhichEndingsWereNotSeen() throws IOException {
    JsonNode index =
        block(page(log(Sample.application("COMPLETE", 1).ending(false, "A replay."))), "index");

    assertThat(index.at("/runs/0/columns").toString()).contains("unseen", "A replay.");
  }

  @Test
  void textCannotCloseTheDataBlock() throws IOException {
    String hostile = "</script><!--data--><img src=x>\\ud800";
    String page =
        page(log(action("FAIL", "a", 1).reads("NAME").error("NAME")).replace("NAME", hostile));

    assertThat(page).doesNotContain("<img");
    assertThat(block(page, "index").at("/runs/0/columns/cause/values/0").asText())
        .startsWith("</script><!--data-->");
  }

  @Test
  void saysWhenItsSenderRoundedASnapshotId() throws IOException {
    String log = Files.readString(Path.of("src/test/resources/openlineage-spark.log"));

    assertThat(block(page(log), "details-0").toString()).contains("E18 (rounded by its sender)");
  }

  @Test
  void takesTheRulesOfCheck() throws IOException {
    Path rules =
        Files.writeString(folder.resolve("rules.yaml"), "datasets: [{match: t, minRows: 5}]");
    Path page = folder.resolve("report.html");

    Invocation.piping(
        log(action("COMPLETE", "a", 1).writes("/t", 2)), "report", "--rules", rules, "-o", page);

    assertThat(block(Files.readString(page), "index").at("/alerts/0/message").asText())
        .contains("at least 5");
  }

  @Test
  void doesNotOverwriteALog() throws IOException {
    String events = log(action("COMPLETE", "a", 1));
    Path log = Files.writeString(folder.resolve("driver.log"), events);

    assertThat(Invocation.of("report", log, "-o", log).exitCode()).isEqualTo(2);
    assertThat(log).hasContent(events);
  }

  @Test
  void leavesNoFileWithoutEvents() {
    Path page = folder.resolve("report.html");

    assertThat(Invocation.piping("INFO\n", "report", "-o", page).exitCode()).isEqualTo(2);
    assertThat(folder).isEmptyDirectory();
  }

  private String page(String log) throws IOException {
    Path page = folder.resolve("new/report.html");
    assertThat(Invocation.piping(log, "report", "-o", page).err()).isEmpty();
    return Files.readString(page);
  }

  private static JsonNode block(String page, String id) throws IOException {
    String opening = "id=\"" + id + "\">";
    int start = page.indexOf(opening) + opening.length();
    byte[] gzip = Base64.getDecoder().decode(page.substring(start, page.indexOf('<', start)));
    return new ObjectMapper().readTree(new GZIPInputStream(new ByteArrayInputStream(gzip)));
  }
}
