package io.emberline.facets.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibraryFramesTest {
  @ParameterizedTest
  @CsvSource({
    "org.apache.spark.sql.Dataset.count, true",
    "org.apache.livy.repl.Session.execute, true",
    "sparklyr.Invoke.invoke, true",
    "com.amazonaws.services.glue.DataSink.write, true",
    "org.postgresql.Driver.connect, true",
    "org.apache.spark.examples.SparkPi$.main, false",
    "javashop.Load.main, false",
    "com.shop.Load.main, false"
  })
  void knowsTheClassesOfLibraries(String name, boolean expected) {
    assertThat(LibraryFrames.hasClass(name)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/spark/python/lib/pyspark.zip/pyspark/worker.py, true",
    "C:\\venv\\Lib\\site-packages\\pyspark\\rdd.py, true",
    "/usr/lib/python3.11/json/__init__.py, true",
    "<frozen runpy>, true",
    "NativeMethodAccessorImpl.java, true",
    "/home/ann/pyspark/load.py, false",
    "/usr/lib/python3.11/site-packages/shop/load.py, false"
  })
  void knowsTheFilesOfSparkAndOfTheRuntimes(String path, boolean expected) {
    assertThat(LibraryFrames.hasFile(path)).isEqualTo(expected);
  }
}
