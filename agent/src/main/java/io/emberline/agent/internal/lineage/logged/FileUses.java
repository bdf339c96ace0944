package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.PathList;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Dataset;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Turns the paths of a logged scan into datasets. */
final class FileUses {
  private final LoggedCatalog catalog;
  private final List<URI> watchedFolders;

  /**
   * @param watchedFolders the sources of the streaming query, if the scans are of a batch
   */
  FileUses(LoggedCatalog catalog, List<URI> watchedFolders) {
    this.catalog = catalog;
    this.watchedFolders = watchedFolders;
  }

  LoggedUse of(PathList listed, @Nullable TableId table) {
    List<URI> paths = new ArrayList<>();
    listed.paths().forEach(path -> paths.add(new Path(path).toUri()));
    if (listed.index().matches("Tahoe\\w+|\\w*Delta\\w+") && paths.size() == 1) {
      return LoggedUse.of(catalog.delta(paths.get(0), table));
    }
    if (table != null) {
      return ofTable(table, paths, listed);
    }
    URI watched = paths.isEmpty() ? null : watchedAbove(paths.get(0));
    if (watched != null) {
      return LoggedUse.of(catalog.at(watched));
    }
    List<Dataset> datasets = catalog.rootsOf(paths);
    if (listed.isWhole()) {
      return LoggedUse.of(
          datasets,
          datasets.size() > 1 ? "The log has only the total of a scan of several datasets" : null);
    }
    String all = listed.count() == PathList.UNKNOWN_COUNT ? "" : listed.count() + " ";
    return LoggedUse.of(
        datasets,
        ("The log names only " + paths.size() + " of a scan's " + all + "paths")
            + ", so the others and the scan's figures are left out");
  }

  /** Once Spark has pruned a table's partitions, the paths are theirs and may lie anywhere. */
  private LoggedUse ofTable(TableId table, List<URI> paths, PathList listed) {
    Set<URI> roots = new LinkedHashSet<>();
    for (URI path : paths) {
      roots.add(
          new Path(new Path(path).toString().replaceFirst("(?:/[^/=]+=[^/]*)+$", "")).toUri());
    }
    boolean isOwnPath = listed.index().equals("CatalogFileIndex");
    return roots.size() == 1 && (isOwnPath || catalog.locationOf(table) == null)
        ? LoggedUse.of(catalog.table(table, roots.iterator().next()))
        : catalog.table(table);
  }

  private @Nullable URI watchedAbove(URI file) {
    URI nearest = null;
    for (URI folder : watchedFolders) {
      boolean isAbove = (file.getPath() + "/").startsWith(folder.getPath() + "/");
      if (isAbove && (nearest == null || nearest.getPath().length() < folder.getPath().length())) {
        nearest = folder;
      }
    }
    return nearest;
  }
}
