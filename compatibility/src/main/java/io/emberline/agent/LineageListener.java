package io.emberline.agent;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;

/** The signatures that 0.1.0 released. */
public final class LineageListener extends SparkFirehoseListener {
  public LineageListener(SparkConf conf) {}

  public LineageListener() {}

  @Override
  public void onEvent(SparkListenerEvent event) {}
}
