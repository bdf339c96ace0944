package io.emberline.agent.internal.connectors;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Volume;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The ways in which meters share a figure out between datasets. */
public final class Measured {
  private Measured() {}

  /** Credits the rows to a sole dataset, and to none of several. */
  public static List<Dataset> rows(List<Dataset> datasets, OptionalLong rows) {
    Volume volume = datasets.size() == 1 ? Volume.ofRows(rows) : Volume.UNMEASURED;
    List<Dataset> measured = new ArrayList<>();
    for (Dataset dataset : datasets) {
      measured.add(dataset.withVolume(volume));
    }
    return measured;
  }

  /** Joins the mentions of each dataset, keeping the order of first mention. */
  public static void mergeInto(Map<DatasetName, Dataset> byName, Collection<Dataset> mentions) {
    for (Dataset mention : mentions) {
      Dataset known = byName.get(mention.name());
      byName.put(mention.name(), known == null ? mention : known.mergedWith(mention));
    }
  }

  /** Returns the dataset without what a run measured or traced. */
  public static Dataset bare(Dataset dataset) {
    return dataset.toBuilder().volume(null).reports(List.of()).columnLineage(null).build();
  }
}
