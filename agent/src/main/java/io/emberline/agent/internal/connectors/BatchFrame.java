package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import java.util.function.Supplier;
import org.apache.spark.sql.types.StructType;

/** The frame that {@code foreachBatch} hands to the user's function. */
@AutoValue
public abstract class BatchFrame {
  public abstract StructType schema();

  /** Gives the micro-batch's inputs and the lineage of the frame's columns. */
  public abstract Supplier<Source> source();

  public static BatchFrame of(StructType schema, Supplier<Source> source) {
    return new AutoValue_BatchFrame(schema, source);
  }
}
