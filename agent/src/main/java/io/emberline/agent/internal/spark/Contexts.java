package io.emberline.agent.internal.spark;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.jspecify.annotations.Nullable;

/** Finds the SparkContext, which Spark does not hand to a listener. */
public final class Contexts {
  private static final Accessor BEING_MADE =
      Accessor.field("SparkContext$.contextBeingConstructed");

  private Contexts() {}

  /** Returns the running context, or else the one whose constructor is making the listener. */
  public static @Nullable SparkContext current() {
    SparkContext active = Scala.orNull(SparkContext$.MODULE$.getActive());
    if (active != null) {
      return active;
    }
    return BEING_MADE.optional(SparkContext$.MODULE$, SparkContext.class).orElse(null);
  }
}
