package io.emberline.facets.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes are those of Spark 3.5 and 4. */
class RunErrorTest {
  private static final String ABORTED =
      "Job aborted due to stage failure: Task 3 in stage 9.0 failed 4 times, most recent failure:"
          + " Lost task 3.3 in stage 9.0 (TID 11) (10.0.0.7 executor 2): ";
  private static final String SPARK_FRAME =
      "\tat org.apache.spark.scheduler.Task.run(Task.scala:141)";

  @Test
  void findsAPythonExceptionAndTheUsersLineBelowLibraries() {
    RunError error =
        error(
            ABORTED + "org.apache.spark.api.python.PythonException: " + StackTraces.TRACEBACK,
            "  File \"/opt/spark/python/lib/pyspark.zip/pyspark/worker.py\", line 1247, in main",
            "    process()",
            "  File \"/jobs/pipeline.py\", line 9, in parse",
            "    return json.loads(text)",
            "  File \"/usr/lib/python3.11/json/__init__.py\", line 346, in loads",
            "    return _default_decoder.decode(s)",
            "json.decoder.JSONDecodeError: Expecting value",
            "",
            SPARK_FRAME);

    assertThat(error.summary())
        .isEqualTo("Task 3 of stage 9 failed: org.apache.spark.api.python.PythonException");
    assertThat(error.headline())
        .isEqualTo("json.decoder.JSONDecodeError: Expecting value (pipeline.py:9)");
  }

  @Test
  void takesTheLastOfChainedPythonExceptions() {
    RunError error =
        error(
            StackTraces.TRACEBACK,
            "  File \"etl.py\", line 3, in f",
            "KeyError: 'a'",
            "",
            "During handling of the above exception, another exception occurred:",
            "",
            StackTraces.TRACEBACK,
            "  File \"etl.py\", line 5, in f",
            "ValueError: no such status");

    assertThat(error.headline()).isEqualTo("ValueError: no such status (etl.py:5)");
  }

  @Test
  void looksThroughPy4jToTheJvmsCause() {
    RunError error =
        error(
            StackTraces.TRACEBACK,
            "  File \"etl.py\", line 20, in <module>",
            "py4j.protocol.Py4JJavaError: An error occurred while calling o51.parquet.",
            ": org.apache.spark.SparkException: Job aborted.",
            SPARK_FRAME,
            "Caused by: java.io.IOException: No space left on device");

    assertThat(error.headline())
        .isEqualTo("java.io.IOException: No space left on device (etl.py:20)");
  }

  @Test
  void findsTheUsersFrameOfTheInnermostJvmCause() {
    RunError error =
        error(
            ABORTED + "org.apache.spark.SparkException: [FAILED_EXECUTE_UDF] It failed.",
            SPARK_FRAME,
            "\tat com.shop.Load.main(Load.scala:70)",
            "Caused by: java.lang.NumberFormatException: For input string: \"n/a\"",
            "\tat java.base/java.lang.Integer.parseInt(Integer.java:668)",
            "\tat com.shop.Load$.$anonfun$parse$1(Load.scala:31)");

    assertThat(error.headline())
        .isEqualTo("java.lang.NumberFormatException: For input string: \"n/a\" (Load.scala:31)");
  }

  @Test
  void findsTheLineThatBuiltAFailingExpression() {
    RunError error =
        error(
            "[DIVIDE_BY_ZERO] Division by zero.",
            "== DataFrame ==",
            "\"__truediv__\" was called from",
            "/jobs/etl.py:12");

    assertThat(error.headline()).isEqualTo("[DIVIDE_BY_ZERO] Division by zero. (etl.py:12)");
  }

  @Test
  void namesNoLineOrCauseThatIsNotThere() {
    RunError error = error("Job 4 cancelled", SPARK_FRAME);

    assertThat(error.headline()).isEqualTo("Job 4 cancelled");
  }

  private static RunError error(String... lines) {
    return RunError.of(
            JsonNodeFactory.instance.objectNode().put("message", String.join("\n", lines)))
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[CAST_INVALID_INPUT] The value 'ann' is bad | | CAST_INVALID_INPUT",
        "x | org.apache.spark.SparkException: [A_B.C1] x | A_B.C1",
        "[ANN_SMITH] x | java.lang.RuntimeException: [ANN_SMITH] x | java.lang.RuntimeException",
        "x | org.apache.spark.SparkException: [FAILED_EXECUTE_UDF] x~Caused by: com.shop.BadRow: ann"
            + " | FAILED_EXECUTE_UDF, caused by com.shop.BadRow",
        ABORTED
            + "org.apache.spark.SparkDateTimeException: [CANNOT_PARSE_TIMESTAMP] x | | CANNOT_PARSE_TIMESTAMP",
        ABORTED + "java.io.IOException: ann | | java.io.IOException",
        "x~  File \"a.py\", line 1, in f~KeyError: 'ann' | | KeyError",
        "x~  File \"a.py\", line 1~pyspark.errors.AnalysisException: [PATH_NOT_FOUND] x | | PATH_NOT_FOUND",
        "Ann: no such customer | |",
        "[SMITH] is unknown | |",
        "It failed~Caused by: ann.Smith: unknown | |",
        "bad record~java.lang.AnnException: x | |"
      })
  void takesTheTypeOnlyFromWhereAClassStands(String message, String trace, String type) {
    ObjectNode facet =
        JsonNodeFactory.instance.objectNode().put("message", message.replace('~', '\n'));
    facet.put("stackTrace", trace == null ? null : trace.replace('~', '\n'));

    assertThat(RunError.of(facet).orElseThrow().type()).isEqualTo(Optional.ofNullable(type));
  }
}
