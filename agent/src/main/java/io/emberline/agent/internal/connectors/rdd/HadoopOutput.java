package io.emberline.agent.internal.connectors.rdd;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.spark.Member;
import io.emberline.facets.Dataset;
import java.lang.reflect.Field;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.internal.io.HadoopWriteConfigUtil;
import org.jspecify.annotations.Nullable;

/** Finds where {@code saveAsTextFile} and its kin write: only their task function knows. */
public final class HadoopOutput {
  private static final String OUTPUT_PATH = "mapreduce.output.fileoutputformat.outputdir";
  private static final Member HOLDER = Member.field("conf");
  private static final Member VALUE = Member.method("value");

  private HadoopOutput() {}

  public static List<Dataset> of(@Nullable Object taskFunction, Context context) {
    if (taskFunction == null || !taskFunction.getClass().getName().contains("SparkHadoopWriter")) {
      return List.of();
    }
    Object writer = captured(taskFunction);
    Configuration conf = VALUE.optional(HOLDER.find(writer), Configuration.class).orElse(null);
    String path = conf == null ? null : conf.get(OUTPUT_PATH);
    if (path == null) {
      context.unknown("Hadoop output format behind", writer == null ? taskFunction : writer);
      return List.of();
    }
    return List.of(context.names().at(context.qualify(path)).build());
  }

  private static @Nullable Object captured(Object function) {
    for (Field field : function.getClass().getDeclaredFields()) {
      if (HadoopWriteConfigUtil.class.isAssignableFrom(field.getType())) {
        return Member.field(field.getName()).find(function);
      }
    }
    return null;
  }
}
