package io.emberline.cli.internal.check;

import com.google.auto.value.AutoValue;
import io.emberline.cli.internal.flows.Side;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.JobName;
import java.util.List;

/** What one application read from one dataset, or wrote to it, run after run. */
@AutoValue
public abstract class Series {
  static Series of(JobName application, DatasetName dataset, Side side, List<Point> points) {
    return new AutoValue_Series(application, dataset, side, List.copyOf(points));
  }

  public abstract JobName application();

  /** Its folded name. */
  public abstract DatasetName dataset();

  public abstract Side side();

  /** By time. */
  public abstract List<Point> points();
}
