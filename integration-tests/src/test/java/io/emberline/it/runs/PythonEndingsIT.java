package io.emberline.it.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.emberline.it.harness.EventFile;
import io.emberline.it.harness.Jvm;
import io.emberline.it.harness.PySpark;
import io.emberline.it.harness.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under {@code python job.py}, the JVM outlives the program and always exits with 0. */
@EnabledIfEnvironmentVariable(named = "PYSPARK_ENV", matches = ".+")
class PythonEndingsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "handled, 0, COMPLETE, true, ''",
    "raise, 1, FAIL, true, 'LookupError: no orders today'",
    "exit, 3, FAIL, true, The program exited with status 3",
    "sigterm, 143, ABORT, true, ''",
    "alarm, 124, FAIL, true, The program exited with status 124",
    "unimported, 0, COMPLETE, false, ''"
  })
  void endingAgreesWithTheProcess(String how, int status, String ending, boolean seen, String error)
      throws Exception {
    int exited = Jvm.finish(PySpark.python(folder, "endings.py", how));

    assertThat(exited).as(Files.readString(folder.resolve("output"))).isEqualTo(status);
    await().atMost(Duration.ofMinutes(1)).until(() -> application().startAndEnding().size() > 1);
    assertThat(application().startAndEnding()).containsExactly("START", ending);
    assertThat(application().runFacet("emberline_ending").get("seen").asBoolean()).isEqualTo(seen);
    assertThat(application().runFacet("errorMessage").path("message").asText()).isEqualTo(error);
    assertThat(folder.resolve("never/_SUCCESS")).doesNotExist();
  }

  private Run application() {
    return new EventFile(folder.resolve("events.jsonl")).all().application();
  }
}
