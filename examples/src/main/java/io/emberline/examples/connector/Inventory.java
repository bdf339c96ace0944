package io.emberline.examples.connector;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Stands for an in-house Spark connector, of which the agent knows nothing. */
public final class Inventory implements RelationProvider {
  @Override
  public BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> options) {
    return new Shop(context, options.apply("shop"));
  }

  /** One shop's stock. */
  public static final class Shop extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final String name;

    Shop(SQLContext context, String name) {
      this.context = context;
      this.name = name;
    }

    public String name() {
      return name;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return new StructType().add("item", DataTypes.StringType).add("stock", DataTypes.IntegerType);
    }

    @Override
    public RDD<Row> buildScan() {
      List<Row> rows =
          List.of(
              RowFactory.create("skis", 12),
              RowFactory.create("wax", 0),
              RowFactory.create("poles", 7));
      return JavaSparkContext.fromSparkContext(context.sparkContext()).parallelize(rows).rdd();
    }
  }
}
