package io.emberline.it.harness;

import java.nio.file.Path;

/** openlineage-spark, which the build copies from Maven and keeps off the tests' class path. */
public final class ReferenceAgent {
  public static final String LISTENER = "io.openlineage.spark.agent.OpenLineageSparkListener";

  public static final Path JAR =
      Jvm.PROJECT
          .resolve("integration-tests/target/reference")
          .resolve(
              "openlineage-spark_"
                  + scala.util.Properties.versionNumberString().substring(0, 4)
                  + ".jar")
          .toAbsolutePath();

  private ReferenceAgent() {}
}
