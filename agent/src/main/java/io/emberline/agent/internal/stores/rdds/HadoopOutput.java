package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.spark.CapturedValues;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.internal.io.HadoopWriteConfigUtil;
import org.jspecify.annotations.Nullable;

/** Where {@code saveAsTextFile} and its kin write, which only their task function knows. */
final class HadoopOutput {
  private static final String OUTPUT_PATH = "mapreduce.output.fileoutputformat.outputdir";

  final URI location;
  final Configuration conf;

  private HadoopOutput(URI location, Configuration conf) {
    this.location = location;
    this.conf = conf;
  }

  /** Returns null for a job that saves nothing, or not to a path. */
  static @Nullable HadoopOutput of(@Nullable Object taskFunction, ConnectorContext context) {
    if (taskFunction == null || !taskFunction.getClass().getName().contains("SparkHadoopWriter")) {
      return null;
    }
    Configuration conf =
        CapturedValues.first(
            taskFunction,
            part ->
                part instanceof HadoopWriteConfigUtil
                    || Scala.className(part).startsWith("Serializable"),
            (field, value) -> value instanceof Configuration ? (Configuration) value : null);
    String path = conf == null ? null : conf.get(OUTPUT_PATH);
    if (conf == null || path == null) {
      String format =
          conf == null
              ? null
              : conf.get(
                  "mapreduce.job.outputformat.class", conf.get("mapred.output.format.class"));
      context.unnamed(Loss.UNKNOWN_OUTPUT_FORMAT.of(format));
      return null;
    }
    return new HadoopOutput(context.qualify(path), conf);
  }
}
