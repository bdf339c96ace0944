package io.emberline.cli.internal.flows;

import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.RunRecord;
import java.util.List;

/** Whether a dataset is a run's input or its output. */
public enum Side {
  READ,
  WRITTEN;

  public List<DatasetUse> of(RunRecord run) {
    return this == READ ? run.inputs() : run.outputs();
  }
}
