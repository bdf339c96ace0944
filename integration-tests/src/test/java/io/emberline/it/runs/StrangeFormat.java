package io.emberline.it.runs;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/** A V1 source and sink that the agent has never heard of. It has no rows and keeps none. */
public final class StrangeFormat implements RelationProvider, CreatableRelationProvider {
  /** Its thread is made by the first write that asks for it, and so inherits that write's state. */
  static final ExecutorService THREAD = Executors.newSingleThreadExecutor();

  @Override
  public BaseRelation createRelation(SQLContext context, Map<String, String> options) {
    return new Relation(context);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
    if (options.contains("fail")) {
      throw new IllegalStateException("refused " + options.apply("fail"));
    }
    if (options.contains("startThread")) {
      THREAD.execute(() -> {});
    }
    rows.javaRDD().count();
    return new Relation(context);
  }

  static final class Relation extends BaseRelation implements TableScan {
    private final SQLContext context;

    Relation(SQLContext context) {
      this.context = context;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return new StructType().add("id", DataTypes.LongType);
    }

    @Override
    public RDD<Row> buildScan() {
      return org.apache.spark.api.java.JavaSparkContext.fromSparkContext(context.sparkContext())
          .<Row>emptyRDD()
          .rdd();
    }
  }
}
