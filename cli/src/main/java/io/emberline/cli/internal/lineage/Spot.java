package io.emberline.cli.internal.lineage;

import com.google.auto.value.AutoValue;
import io.emberline.facets.DatasetName;

/** A dataset, or one of its columns. */
@AutoValue
public abstract class Spot {
  public static Spot of(DatasetName dataset, String column) {
    return new AutoValue_Spot(dataset, column);
  }

  public static Spot of(DatasetName dataset) {
    return of(dataset, "");
  }

  public abstract DatasetName dataset();

  /** Empty for the dataset as a whole. */
  public abstract String column();

  final String label(LineageGraph graph) {
    return graph.label(dataset()) + (column().isEmpty() ? "" : "." + column());
  }
}
