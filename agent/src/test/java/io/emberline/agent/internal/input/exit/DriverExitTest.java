package io.emberline.agent.internal.input.exit;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.runs.Ending;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is made of each way in which a real JVM ends. */
class DriverExitTest {
  static final class Program {
    public static void main(String[] args) throws Exception {
      DriverExit driver = new DriverExit(new SparkConf(false));
      driver.watch();
      ProcessWatch.INSTANCE.listen(
          () -> {
            Ending ending = driver.programEnd().ending();
            System.out.print(ending == null ? "unseen" : ending.type());
          });
      if (args[0].equals("throw")) {
        throw new IllegalStateException();
      } else if (args[0].equals("cancelled")) {
        throw new org.apache.spark.SparkException("Job 3 cancelled from the Web UI");
      } else if (args[0].equals("background")) {
        new Thread(() -> Runtime.getRuntime().exit(11)).start();
      } else if (args[0].equals("signal")) {
        new ProcessBuilder("bash", "-c", "kill " + ProcessHandle.current().pid()).start();
        Thread.currentThread().join();
      } else if (!args[0].equals("return")) {
        System.exit(Integer.parseInt(args[0]));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "return, java.lang, 0, COMPLETE",
    "0, java.lang, 0, COMPLETE",
    "1, java.lang, 1, FAIL",
    "-1, java.lang, 255, FAIL",
    "143, java.lang, 143, ABORT",
    "background, java.lang, 11, FAIL",
    "throw, java.lang, 1, FAIL",
    "cancelled, java.lang, 1, ABORT",
    "signal, java.lang, 143, ABORT",
    "signal, java.net, 143, ABORT",
    "1, java.net, 1, unseen"
  })
  void endingAgreesWithTheProcess(String how, String openPackage, int status, String ending)
      throws Exception {
    Process jvm =
        new ProcessBuilder(
                Paths.get(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/" + openPackage + "=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName(),
                how)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();

    assertThat(new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .isEqualTo(ending);
    assertThat(jvm.waitFor()).isEqualTo(status);
  }
}
