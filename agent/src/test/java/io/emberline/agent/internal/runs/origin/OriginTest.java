package io.emberline.agent.internal.runs.origin;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.facets.PlainFacet;
import io.emberline.settings.internal.Redactor;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OriginTest {
  private static final String FROM_PYTHON =
      String.join(
          "\n",
          "org.apache.spark.sql.DataFrameWriter.parquet(DataFrameWriter.scala:802)",
          "java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)",
          "java.base/java.lang.reflect.Method.invoke(Method.java:569)",
          "py4j.Gateway.invoke(Gateway.java:282)",
          "java.base/java.lang.Thread.run(Thread.java:840)");

  private static Map<String, Object> fields(Origin origin) {
    return ((PlainFacet) origin.facet(Redactor.PATTERNS::mask)).fields();
  }

  private static Properties job(String key, String value) {
    Properties properties = new Properties();
    properties.setProperty(key, value);
    return properties;
  }

  @Test
  void passesOverLibrariesBetweenSparkAndTheUser() {
    String stack =
        String.join(
            "\n",
            "org.apache.spark.sql.delta.util.AnalysisHelper.toDataset(AnalysisHelper.scala:92)",
            "io.delta.tables.DeltaMergeBuilder.execute(DeltaMergeBuilder.scala:293)",
            "app//com.shop.Orders$.$anonfun$main$1(Orders.scala:41)",
            "com.shop.Main.main(Main.scala:7)");

    Origin origin = Origin.ofExecution("toDataset at DeltaMergeBuilder.scala:293", stack, null);

    assertThat(fields(origin))
        .isEqualTo(Map.of("file", "Orders.scala", "line", 41, "method", "execute"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parquet at NativeMethodAccessorImpl.java:0",
        "parquet at DirectMethodHandleAccessor.java:103",
        "parquet at <unknown>:0",
        "parquet at /opt/spark/python/lib/py4j-0.10.9.7-src.zip/py4j/clientserver.py:617",
        "parquet at /opt/spark/python/pyspark/shell.py:3",
        "parquet at /usr/lib/python3.11/concurrent/futures/thread.py:58"
      })
  void namesNoFileOfSparkPy4jOrTheRuntime(String site) {
    assertThat(fields(Origin.ofExecution(site, FROM_PYTHON, null)))
        .isEqualTo(Map.of("method", "parquet"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/my jobs/pyspark/orders.py", "<command-412>", "/usr/bin/load-orders"})
  void takesAScriptsLineFromTheJobWhenADescriptionHidesIt(String file) {
    Properties job = job("callSite.short", "save at " + file + ":12");

    assertThat(fields(Origin.ofExecution("Load at 12:30", FROM_PYTHON, job)))
        .isEqualTo(
            Map.of("file", file, "line", 12, "method", "save", "description", "Load at 12:30"));
  }

  @Test
  void masksADescriptionBeforeCuttingIt() {
    String statement = "x".repeat(980) + " password 'hunter2hunter2hunter2' " + "y".repeat(50);

    assertThat((String) fields(Origin.ofExecution(statement, "", null)).get("description"))
        .hasSize(1_000)
        .doesNotContain("hunter");
  }

  @Test
  void leavesOutTheRequestOfASparkConnectClient() {
    String request = "Spark Connect - options { key: \"password\" value: \"hunter2\" }";

    assertThat(Origin.ofExecution(request, request, null).facet(text -> text)).isNull();
  }
}
