package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.runs.Footprint;
import io.emberline.facets.Dataset;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sources and the sink of a streaming query, from how its progress reports describe them. */
final class StreamOutline {
  private static final Pattern ON_FILES =
      Pattern.compile("(FileStream|File|Delta|CloudFiles)(?:Source|Sink)\\[(.+)]");
  private static final Pattern KEEPS_NOTHING =
      Pattern.compile("Rate(?:Stream|PerMicroBatch)|Memory|ForeachBatch|Console|Noop|noop");

  /** The folders from which the query takes its files. */
  final List<URI> folders = new ArrayList<>();

  /** The sink, if it is written by Spark's file writer and so is in no batch's plan. */
  @Nullable Dataset fileSink;

  private final UseTally reads = new UseTally();
  private final UseTally writes = new UseTally();
  private @Nullable String jobSuffix;

  /**
   * @param descriptions those of the sources, then that of the sink; none if no batch ended well
   */
  StreamOutline(List<String> descriptions, LoggedCatalog catalog) {
    if (descriptions.isEmpty()) {
      reads.add(LoggedUse.unknown("what a query reads and writes before its first batch"), null);
      return;
    }
    for (String source : descriptions.subList(0, descriptions.size() - 1)) {
      URI folder = folderIn(source, catalog);
      if (folder != null) {
        folders.add(folder);
      }
      reads.add(useOf(source, folder, catalog), null);
    }
    String sink = descriptions.get(descriptions.size() - 1);
    URI folder = folderIn(sink, catalog);
    LoggedUse written = useOf(sink, folder, catalog);
    writes.add(written, null);
    fileSink = folder == null ? null : written.datasets().get(0);
    List<Dataset> naming = writes.datasets().isEmpty() ? reads.datasets() : writes.datasets();
    jobSuffix = naming.isEmpty() ? null : DatasetNames.lastTwoParts(naming.get(0).name().name());
  }

  private static @Nullable URI folderIn(String description, LoggedCatalog catalog) {
    Matcher files = ON_FILES.matcher(description);
    return files.matches()
        ? catalog.settings.qualify(files.group(2).replaceFirst("/[^/]*[*?\\[{].*", ""))
        : null;
  }

  private static LoggedUse useOf(String description, @Nullable URI folder, LoggedCatalog catalog) {
    if (folder != null) {
      return LoggedUse.of(
          description.startsWith("Delta") ? catalog.delta(folder, null) : catalog.at(folder));
    }
    if (new CatalogPlugins(catalog).isIceberg(description)) {
      return new CatalogPlugins(catalog).iceberg(description);
    }
    // Only the kind is quoted, since a description may hold options.
    String kind = description.split("[^\\w.]", 2)[0].replaceFirst(".*\\.", "");
    return KEEPS_NOTHING.matcher(kind).find()
        ? LoggedUse.NOTHING
        : LoggedUse.unknown("where the stream's " + kind + " leads");
  }

  Footprint summary(Problems problems) {
    return UseTally.summary("", reads, writes, problems, false).jobSuffix(jobSuffix).build();
  }
}
