package io.emberline.agent.internal.stores.files;

import io.emberline.agent.internal.lineage.catalog.LoggedTables;
import io.emberline.agent.internal.lineage.logged.LoggedContext;
import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.internal.plantext.PathList;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Files in an event log: its scans, inserts, streams and RDDs. */
public final class LoggedFiles implements Connector {
  /** These methods of a context name their RDD after the paths that they were given. */
  public static final Set<String> READ_PATHS =
      Set.of(
          "textFile",
          "hadoopFile",
          "sequenceFile",
          "objectFile",
          "newAPIHadoopFile",
          "binaryFiles");

  /** A path may hold commas, so it ends where the static partitions or a flag begin. */
  private static final Pattern OUTPUT_PATH =
      Pattern.compile("^(.+?), (?:(?:\\[|Map\\().*?[\\])], )?(?:true|false), ", Pattern.DOTALL);

  /** Spark reads the first line of a CSV file in this way, to learn its columns. */
  private static final String READS_HEADER = "(length(trim(value#";

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    LoggedPlace place = (LoggedPlace) endpoint;
    if (place.paths != null) {
      return place.topNode.equals("CollectLimit") && place.text().contains(READS_HEADER)
          ? LoggedUse.NONE.toBuilder().isBookkeeping(true).build()
          : scan(place.paths, place.table(), place.context).meter(LoggedResult::filesRead).build();
    }
    switch (endpoint.kind()) {
      case STREAM:
        return stream(endpoint, naming);
      case RDD:
        return READ_PATHS.contains(endpoint.className()) ? rdd(endpoint.text(), naming) : null;
      default:
        if (endpoint.command().equals("InsertIntoDataSourceDirCommand")) {
          return LoggedUse.namedLater().unmetered().needsJob(true).build();
        }
        return endpoint.command().equals("InsertIntoHadoopFsRelationCommand")
            ? insert(endpoint, naming)
            : null;
    }
  }

  private static LoggedUse insert(LoggedEndpoint insert, Naming naming) {
    URI folder = insert.findLocation(OUTPUT_PATH);
    return (folder == null
            ? LoggedUse.unknown(Loss.NO_LOGGED_FOLDER.of())
            : LoggedUse.toFolder(naming.datasetAt(folder).build(), folder, naming))
        .table(insert.table())
        .meter(LoggedResult::filesWritten)
        .needsJob(true)
        .lifecycle(insert.saveMode() == SaveMode.Overwrite ? Lifecycle.OVERWRITE : null)
        .build();
  }

  private static @Nullable LoggedUse stream(LoggedEndpoint stream, Naming naming) {
    URI typed = stream.location(naming);
    if (typed == null || !stream.className().matches("(?:FileStream|File|CloudFiles)S\\w+")) {
      return null;
    }
    URI folder = FileRoots.beforeWildcard(typed);
    return LoggedUse.of(naming.datasetAt(folder).build()).location(folder).build();
  }

  private static @Nullable LoggedUse rdd(String name, Naming naming) {
    List<URI> paths = new ArrayList<>();
    // Commas part the paths, except inside the braces of a wildcard.
    for (String typed : name.split(",(?![^{]*})", -1)) {
      Optional.ofNullable(naming.qualify(typed)).ifPresent(paths::add);
    }
    return paths.isEmpty()
        ? null
        : LoggedUse.of(FileRoots.ofTyped(paths, naming).datasets(List.of())).build();
  }

  private static LoggedUse.Builder scan(
      PathList listed, @Nullable TableIdentifier table, LoggedContext context) {
    List<URI> paths = new ArrayList<>();
    listed.paths().forEach(path -> paths.add(new Path(path).toUri()));
    if (table != null) {
      return ofTable(table, paths, listed.index(), context.tables());
    }
    URI watched = paths.isEmpty() ? null : nearestAbove(paths.get(0), context.watchedFolders);
    if (watched != null) {
      return LoggedUse.of(context.datasetAt(watched).build());
    }
    List<Dataset> roots =
        FileRoots.of(paths, FileRoots::looksLikeFile, context).datasets(List.of());
    if (listed.isWhole()) {
      return LoggedUse.of(roots).gap(roots.size() > 1 ? Loss.ONLY_LOGGED_TOTAL.of() : null);
    }
    String all = listed.count() == PathList.UNKNOWN_COUNT ? "paths" : listed.count() + " paths";
    return LoggedUse.of(roots)
        .gap(Loss.ONLY_LOGGED_PATHS.of(paths.size(), all))
        .takesFigures(false);
  }

  /** Once Spark has pruned a table's partitions, the paths are theirs and may lie anywhere. */
  private static LoggedUse.Builder ofTable(
      TableIdentifier table, List<URI> paths, String index, LoggedTables tables) {
    Set<URI> roots = new LinkedHashSet<>();
    for (URI path : paths) {
      roots.add(
          new Path(new Path(path).toString().replaceFirst("(?:/[^/=]+=[^/]*)+$", "")).toUri());
    }
    boolean isOwnPath = index.equals("CatalogFileIndex");
    return roots.size() == 1 && (isOwnPath || tables.knownLocation(table) == null)
        ? LoggedUse.of(tables.at(roots.iterator().next(), table).build())
        : tables.use(table);
  }

  private static @Nullable URI nearestAbove(URI file, List<URI> folders) {
    return folders.stream()
        .filter(folder -> (file.getPath() + "/").startsWith(folder.getPath() + "/"))
        .max(Comparator.comparingInt(folder -> folder.getPath().length()))
        .orElse(null);
  }
}
