package io.emberline.examples;

import io.emberline.examples.connector.Inventory;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Reads a source of our own, which {@code InventoryResolver} teaches the agent to name. */
public final class CustomSource {
  private CustomSource() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark =
        LocalSpark.builder("Stock Report", LocalSpark.newFolder()).getOrCreate()) {
      spark
          .read()
          .format(Inventory.class.getName())
          .option("shop", "oslo")
          .load()
          .filter("stock > 0")
          .write()
          .saveAsTable("in_stock");
    }
  }
}
