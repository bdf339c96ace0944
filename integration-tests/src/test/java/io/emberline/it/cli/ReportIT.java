package io.emberline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** The report of a real job, in a real browser. Screenshots go to {@code target/screenshots}. */
class ReportIT {
  private static ChromeDriver browser;

  @TempDir Path folder;
  private Pipeline job;

  /** Not in BeforeAll, so that a machine without a browser lists each test as skipped. */
  @BeforeEach
  void startBrowser() {
    if (browser == null) {
      browser = Chromium.start();
    }
    job = Pipeline.get();
  }

  @AfterAll
  static void quitBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void thePageLoadedNothingAndLoggedNothing(TestInfo test) throws Exception {
    if (browser == null) {
      return;
    }
    Path screenshots = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(
        screenshots.resolve(test.getTestMethod().orElseThrow().getName() + ".png"),
        browser.getScreenshotAs(OutputType.BYTES));
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  @Test
  void showsCountsColumnsFindingsAndStages() throws Exception {
    open(job.events);

    assertThat(texts(".dataset .title")).containsExactly("orders", "totals", "report");
    assertThat(texts(".label text:first-of-type")).contains("5,000 rows", "4 rows");
    assertThat(one("#run").getText()).contains("FAIL", "no such region");

    assertThat(one("#inspector").isDisplayed()).isFalse();
    all(".node.dataset").get(1).click();
    all("#inspector .column summary").get(1).click();
    await().until(() -> one("#inspector").getText().contains("orders.profit"));

    all("#finding-list .row").stream()
        .filter(row -> row.getText().contains(job.aggregate.jobName()))
        .findFirst()
        .orElseThrow()
        .click();
    JsonNode facet = job.aggregate.runFacet("emberline_stages");
    assertThat(browser.getCurrentUrl()).endsWith("#run=" + job.aggregate.id());
    assertThat(all(".stage")).hasSize(2).hasSize(facet.get("stages").size());
    assertThat(all(".stage.critical")).hasSize(facet.get("criticalPath").size());
    assertThat(all(".stage .span svg path")).hasSize(2);
    Rectangle shuffle = one(".span.barrier").getRect();
    assertThat(all(".stage .span").get(1).getRect().x)
        .as("the second stage starts after the barrier")
        .isGreaterThanOrEqualTo(shuffle.x + shuffle.width - 1);
    one(".stage summary").click();
    await().until(() -> one(".stage").getText().contains("1 failed"));

    one("#run p .link").click();
    assertThat(all("#run .child")).as("the application's runs").hasSize(3);
  }

  @Test
  void keepsTextAsTextAndSnapshotIdsExact() throws Exception {
    String hostile = "</script><img src=x onerror=alert(1)><!--";
    ObjectNode event = job.aggregate.ending().deepCopy();
    at(event, "/job").put("name", hostile);
    at(event, "/inputs/0").put("name", hostile);
    at(event, "/outputs/0/facets/schema/fields/0").put("name", hostile);
    at(event, "/run/facets/emberline_stages/findings/0").put("message", hostile);
    at(event, "/outputs/0/outputFacets")
        .putObject("icebergCommitReport")
        .put("snapshotId", 9_007_199_254_740_993L)
        .putObject("commitMetrics")
        .put("addedRecords", 4);
    at(event, "/inputs/0").remove("inputFacets");

    open(List.of(event));
    all(".node.dataset").get(1).click();
    one(".iceberg summary").click();

    assertThat(all("img")).isEmpty();
    for (String part : List.of("#run h2", "#finding-list", "#inspector")) {
      assertThat(one(part).getText()).contains(hostile);
    }
    assertThat(one(".iceberg").getText()).contains("snapshot 9007199254740993", "Added records");
    assertThat(texts("#run > table tr:nth-child(2) .number")).containsExactly("–", "–", "–");
  }

  @Test
  void staysReadableWith200DatasetsAnd10000Runs() throws Exception {
    open(manyRuns(10_000, 200));

    assertThat(one("#totals").getText()).contains("10,000");
    assertThat(all(".node.dataset")).hasSize(200);
    assertThat(all("#run-list .row")).hasSizeLessThan(50);
    assertThat(one(".node rect").getRect().height).as("a box of 46 pixels").isGreaterThan(30);
    assertThat(
            browser.executeScript(
                "const boxes = [...document.querySelectorAll('.node rect, .label rect')]"
                    + "  .map(box => box.getBoundingClientRect());"
                    + "return boxes.filter(a => boxes.some(b => a !== b && a.left < b.right"
                    + "  && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length"))
        .as("overlapping boxes and labels")
        .isEqualTo(0L);

    one("#graph-search").sendKeys("table_042", Keys.ENTER);
    one("#nearby").click();
    assertThat(texts(".node.selected .title")).containsExactly("table_042");
    assertThat(all(".node")).as("it, its writer and its two readers").hasSize(4);

    one("#run-search").sendKeys("run-9999");
    one("#run-list .row").click();
    assertThat(one("#run").getText()).contains("run run-9999");
  }

  @Test
  void showsAGraphTooLargeToLayOutPieceByPiece() throws Exception {
    open(manyRuns(1_000, 1_000));

    one("#graph-search").sendKeys("table_900", Keys.ENTER);

    assertThat(one("#graph-hint").getText()).contains("too large to draw whole");
    assertThat(texts(".node.selected .title")).containsExactly("table_900");
  }

  /** Copies of the real run, without most facets, whose datasets form a binary tree. */
  private List<JsonNode> manyRuns(int runs, int datasets) {
    ObjectNode model = job.aggregate.ending().deepCopy();
    at(model, "/run/facets").retain("parent");
    List.of("/job", "/inputs/0", "/outputs/0").forEach(part -> at(model, part).remove("facets"));
    List<JsonNode> events = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      int output = 1 + i % (datasets - 1);
      ObjectNode event = model.deepCopy();
      at(event, "/run").put("runId", "run-" + i);
      at(event, "/job").put("name", "build_" + output);
      at(event, "/inputs/0").put("name", String.format("/lake/table_%03d", (output - 1) / 2));
      at(event, "/outputs/0").put("name", String.format("/lake/table_%03d", output));
      events.add(event);
    }
    return events;
  }

  private void open(List<JsonNode> events) throws Exception {
    Path page = folder.resolve("report.html");
    Cli report =
        Cli.run(folder, "report", Pipeline.asLog(events, folder.resolve("log")), "-o", page);
    assertThat(report.exitCode).as(report.err).isZero();
    browser.get(page.toUri().toString());
  }

  private static ObjectNode at(JsonNode event, String pointer) {
    return (ObjectNode) event.at(pointer);
  }

  private static WebElement one(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    return all(selector).stream()
        .map(element -> element.getDomProperty("textContent"))
        .collect(Collectors.toList());
  }
}
