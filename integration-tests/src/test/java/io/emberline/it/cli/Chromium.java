package io.emberline.it.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Starts the machine's own Chromium, headless. Nothing is downloaded. */
final class Chromium {
  private Chromium() {}

  /** Skips the calling tests if there is none, unless {@code emberline.requireBrowser} is set. */
  static ChromeDriver start() {
    Optional<File> browser =
        find("emberline.chromium", "chromium", "chromium-browser", "google-chrome");
    Optional<File> driver = find("emberline.chromedriver", "chromedriver");
    if (browser.isEmpty() || driver.isEmpty()) {
      String message =
          "The report's browser tests need chromium and chromedriver on PATH, or named by"
              + " -Demberline.chromium and -Demberline.chromedriver";
      if (Boolean.getBoolean("emberline.requireBrowser")) {
        throw new AssertionError(message);
      }
      System.err.println(message + "; skipping them.");
      assumeTrue(false, message);
    }
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(browser.orElseThrow())
            .addArguments(
                "--headless",
                "--window-size=1440,1400",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // As root, it will not start otherwise.
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver.orElseThrow()).build(),
        options);
  }

  private static Optional<File> find(String property, String... names) {
    String named = System.getProperty(property);
    Stream<Path> candidates =
        named != null
            ? Stream.of(Path.of(named))
            : Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Arrays.stream(names).map(name -> Path.of(folder, name)));
    return candidates.filter(Files::isExecutable).findFirst().map(Path::toFile);
  }
}
