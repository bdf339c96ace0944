package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static io.emberline.cli.Sample.log;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the page is given. The integration tests look at it in a browser. */
class ReportTest {
  @TempDir Path folder;

  @Test
  void edgesSumTheCommittedRunsOfAJob() throws IOException {
    String first = log(action("COMPLETE", "job", 1).reads("/in", 10).writes("/out", 4, 1024, 1));
    String second = first.replace("\"runId\":\"job\"", "\"runId\":\"second\"");
    String failed =
        log(action("FAIL", "job", 2).reads("/in").writes("/out", 99))
            .replace("\"runId\":\"job\"", "\"runId\":\"third\"");

    JsonNode edges = index(page(first + second + failed)).path("edges");

    assertThat(edges.findValues("label").toString())
        .isEqualTo("[[\">=20 rows\"], [\"8 rows\",\"2.0 KiB, 2 files\"]]");
  }

  @Test
  void laysOutAJobThatWritesWhatItReads() throws IOException {
    JsonNode index =
        index(page(log(action("COMPLETE", "merge", 1).reads("/t", 1).writes("/t", 2))));

    assertThat(index.path("edges").findValues("route"))
        .hasSize(2)
        .allMatch(route -> route.size() >= 4)
        .doesNotHaveDuplicates();
  }

  @Test
  void textCannotCloseTheDataBlock() throws IOException {
    String hostile = "</script><!--data--><img src=x>\\ud800";
    String page =
        page(log(action("FAIL", "a", 1).reads("NAME").error("NAME")).replace("NAME", hostile));

    assertThat(page).doesNotContain("<img");
    assertThat(index(page).at("/nodes/1/name").asText()).startsWith("</script><!--data-->");
  }

  @Test
  void saysWhenItsSenderRoundedASnapshotId() throws IOException {
    String log = Files.readString(Path.of("src/test/resources/openlineage-spark.log"));

    assertThat(page(log)).contains("E18 (rounded by its sender)");
  }

  @Test
  void doesNotOverwriteALog() throws IOException {
    String events = log(action("COMPLETE", "a", 1));
    Path log = Files.writeString(folder.resolve("driver.log"), events);

    assertThat(Invocation.of("report", log, "-o", log).exitCode()).isEqualTo(2);
    assertThat(log).hasContent(events);
  }

  @Test
  void writesNoPageWithoutEvents() {
    Path page = folder.resolve("report.html");

    assertThat(Invocation.piping("INFO\n", "report", "-o", page).exitCode()).isEqualTo(2);
    assertThat(page).doesNotExist();
  }

  private String page(String log) throws IOException {
    Path page = folder.resolve("new/report.html");
    assertThat(Invocation.piping(log, "report", "-o", page).err()).isEmpty();
    return Files.readString(page);
  }

  private static JsonNode index(String page) throws IOException {
    String opening = "id=\"index\">";
    int start = page.indexOf(opening) + opening.length();
    return new ObjectMapper().readTree(page.substring(start, page.indexOf("</script>", start)));
  }
}
