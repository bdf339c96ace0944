package io.emberline.it.lakes;

import io.emberline.it.harness.SparkApp;
import java.util.concurrent.atomic.AtomicInteger;

/** The Spark that the Iceberg tests share. */
final class Lake {
  static final String CATALOG = "org.apache.iceberg.spark.SparkCatalog";
  static final String EXTENSIONS =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";

  private static final AtomicInteger TABLES = new AtomicInteger();

  private Lake() {}

  static SparkApp spark() {
    return SparkApp.with(
        "spark.sql.extensions",
        EXTENSIONS,
        "spark.sql.catalog.lake",
        CATALOG,
        "spark.sql.catalog.lake.type",
        "hadoop",
        "spark.sql.catalog.lake.warehouse",
        "$HOME/lake",
        "spark.sql.catalog.lake.metrics-reporter-impl",
        UsersReporter.class.getName(),
        "spark.sql.iceberg.vectorization.enabled",
        "false");
  }

  static String newTable() {
    return "lake.db.t" + TABLES.incrementAndGet();
  }

  static String location(SparkApp spark, String table) {
    return spark.home().resolve(table.replace('.', '/')).toString();
  }
}
