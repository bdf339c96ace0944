package io.emberline.cli.internal.lineage;

import com.google.auto.value.AutoValue;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.RunRecord;
import java.util.Set;

/** That some run read one dataset and wrote another. */
@AutoValue
public abstract class DatasetEdge {
  static DatasetEdge of(
      DatasetName from, DatasetName to, Set<String> applications, RunRecord lastRun) {
    return new AutoValue_DatasetEdge(from, to, applications, lastRun);
  }

  public abstract DatasetName from();

  public abstract DatasetName to();

  /** The folded names of the applications whose runs did so. */
  public abstract Set<String> applications();

  public abstract RunRecord lastRun();
}
