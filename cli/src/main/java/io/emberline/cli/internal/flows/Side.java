package io.emberline.cli.internal.flows;

import io.emberline.runs.internal.model.DatasetUse;
import io.emberline.runs.internal.model.RunRecord;
import java.util.List;

/** Whether a dataset is a run's input or its output. */
public enum Side {
  READ,
  WRITTEN;

  public List<DatasetUse> of(RunRecord run) {
    return this == READ ? run.inputs() : run.outputs();
  }
}
