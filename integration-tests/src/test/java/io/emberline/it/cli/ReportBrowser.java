package io.emberline.it.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/**
 * A reader of a report, in one browser for all tests. After each test the page must have loaded
 * nothing and logged nothing, and its picture goes to {@code target/screenshots}.
 */
final class ReportBrowser implements BeforeEachCallback, AfterEachCallback {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private ChromeDriver driver;

  /** Writes the report of some events with the built jar. */
  static Path report(List<? extends JsonNode> events, Path folder) throws Exception {
    Path page = folder.resolve("report.html");
    Path log = Pipeline.asLog(List.copyOf(events), folder.resolve("log"));
    Cli report = Cli.run(folder, "report", log, "-o", page);
    assertThat(report.exitCode).as(report.err).isZero();
    return page;
  }

  /** Not before all, so that a machine without a browser lists each test as skipped. */
  @Override
  public void beforeEach(ExtensionContext context) {
    driver =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Session.class, type -> new Session(), Session.class)
            .driver;
    resize(1280, 800, false);
    prefer("light");
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (driver == null) {
      return;
    }
    Path folder = Files.createDirectories(Path.of("target/screenshots"));
    String name = context.getRequiredTestMethod().getName() + ".png";
    Files.write(folder.resolve(name), driver.getScreenshotAs(OutputType.BYTES));
    assertThat(driver.manage().logs().get("browser").getAll()).isEmpty();
    assertThat(script("return performance.getEntriesByType('resource').length")).isEqualTo(0L);
  }

  void becomePhone() {
    resize(390, 720, true);
  }

  void prefer(String colourScheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  /** Loads the page afresh, as one does who was sent its address. */
  void open(Path page, String fragment) {
    driver.get("about:blank");
    driver.get(page.toUri() + fragment);
    settle();
  }

  /** Goes to another view of the page that is open. */
  void visit(String fragment) {
    script("location.hash = arguments[0]", fragment);
    settle();
  }

  void back() {
    driver.navigate().back();
    settle();
  }

  String fragment() {
    return (String) script("return location.hash");
  }

  /** Clicks the first element of this kind that holds the text. */
  void click(String selector, String text) {
    int position =
        texts(selector).stream().map(its -> its.contains(text)).collect(toList()).indexOf(true);
    assertThat(position)
        .as("%s with %s, among %s", selector, text, texts(selector))
        .isNotNegative();
    all(selector).get(position).click();
    settle();
  }

  void press(CharSequence... keys) {
    gestures().sendKeys(keys).perform();
    settle();
  }

  Actions gestures() {
    return new Actions(driver);
  }

  /** Moves a finger from a point of the screen. */
  void swipe(int x, int y, int right, int down) {
    int steps = 10;
    for (int step = 0; step <= steps; step++) {
      Map<String, Integer> point =
          Map.of("x", x + right * step / steps, "y", y + down * step / steps);
      touch(step == 0 ? "touchStart" : "touchMove", List.of(point));
    }
    touch("touchEnd", List.of());
    settle();
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  WebElement one(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  /** As the reader sees it, on one line. */
  String text(String selector) {
    return one(selector).getText().replaceAll("\\s+", " ");
  }

  List<String> texts(String selector) {
    return strings(
        "return [...document.querySelectorAll(arguments[0])]"
            + ".map(element => element.innerText.replace(/\\s+/g, ' ').trim())",
        selector);
  }

  Object script(String source, Object... arguments) {
    return driver.executeScript(source, arguments);
  }

  double number(String expression) {
    return ((Number) script("return " + expression)).doubleValue();
  }

  @SuppressWarnings("unchecked")
  List<String> strings(String source, Object... arguments) {
    return (List<String>) script(source, arguments);
  }

  /** What axe-core finds against WCAG 2.1 at levels A and AA, contrast included. */
  List<String> wcagViolations() throws IOException {
    if (script("return window.axe === undefined").equals(true)) {
      try (InputStream axe = getClass().getResourceAsStream("/axe.min.js")) {
        script(new String(axe.readAllBytes(), UTF_8));
      }
    }
    return strings(
        "return axe.run({preload: false, resultTypes: ['violations'],"
            + "  runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']})"
            + ".then(result => result.violations.flatMap(rule =>"
            + "  rule.nodes.map(node => `${rule.id}: ${node.html}: ${node.failureSummary}`)))");
  }

  void until(Callable<Boolean> condition) {
    await().atMost(PATIENCE).pollInSameThread().pollDelay(Duration.ZERO).until(condition);
  }

  /** Waits until the view is built, and its charts have had a frame to draw themselves. */
  void settle() {
    String frames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
    String idle = "!document.querySelector('[aria-busy]')";
    String check =
        "return " + frames + ".then(() => " + idle + " && " + frames + ".then(() => true))";
    until(() -> script(check).equals(true));
  }

  private void touch(String type, List<Map<String, Integer>> points) {
    driver.executeCdpCommand(
        "Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", points));
  }

  private void resize(int width, int height, boolean phone) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", phone));
    driver.executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", phone));
  }

  private static final class Session implements AutoCloseable {
    final ChromeDriver driver = Chromium.start();

    Session() {
      driver.manage().timeouts().scriptTimeout(PATIENCE);
    }

    @Override
    public void close() {
      driver.quit();
    }
  }
}
