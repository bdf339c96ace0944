package io.emberline.it.runs;

import io.emberline.it.harness.EmptyTable;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A V2 source that works for Spark, and fails to link for anyone who asks for its properties. */
public final class OutdatedFormat implements TableProvider {
  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return new StructType().add("id", DataTypes.LongType);
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new EmptyTable("outdated", schema, Map.of()) {
      @Override
      public Map<String, String> properties() {
        if (Thread.currentThread().getName().contains("emberline")) {
          throw new NoSuchMethodError("built for another Spark");
        }
        return super.properties();
      }
    };
  }
}
