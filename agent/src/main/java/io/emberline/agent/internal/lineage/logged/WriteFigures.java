package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the figures of a write, by the names that its metrics have in Spark's UI. */
final class WriteFigures {
  private final LoggedWrite write;
  private final LoggedNode node;
  private final LoggedFigures figures;

  WriteFigures(LoggedWrite write, LoggedFigures figures) {
    this.write = write;
    this.figures = figures;
    node = write.node();
  }

  /**
   * @param executionIds the write's own execution, and the user's work inside it
   */
  Volume volume(Set<Long> executionIds) {
    switch (write.counted()) {
      case ON_NODE:
        return Volume.of(
            metric("number of output rows"),
            metric("written output", "bytes of written output"),
            metric("number of written files"));
      case BY_FILE_WRITER:
        Volume written = figures.ofFileWriter(executionIds);
        // The writer counts a file without rows, which Delta does not commit.
        return figures.wroteEmptyFile(executionIds) ? Volume.ofRows(written.rows()) : written;
      case BY_DELTA_COMMAND:
        return ofDeltaCommand();
      case BY_ICEBERG:
        return ofIceberg(executionIds);
      case BY_TASKS:
        return figures.ofTasks(executionIds, false);
      default:
        return Volume.UNMEASURED;
    }
  }

  @Nullable RowChanges rowChanges() {
    if (write.counted() != LoggedWrite.Counted.BY_DELTA_COMMAND) {
      return null;
    }
    Long copied =
        count(
            "number of target rows rewritten unmodified",
            "number of rows copied.",
            "number of rows copied");
    Long updated = count("number of updated rows", "number of rows updated.");
    Long deleted = count("number of deleted rows", "number of rows deleted.");
    if (node.kind().startsWith("Merge")) {
      return RowChanges.of(count("number of inserted rows"), updated, deleted, copied);
    }
    return node.kind().startsWith("Update")
        ? RowChanges.of(0L, updated, 0L, copied)
        : RowChanges.of(0L, 0L, deleted, copied);
  }

  /** The file writer's own totals would take in the change feed. */
  private Volume ofDeltaCommand() {
    RowChanges changes = rowChanges();
    Long inserted = changes == null ? null : changes.inserted();
    Long updated = changes == null ? null : changes.updated();
    Long copied = changes == null ? null : changes.copied();
    return Volume.of(
        inserted == null || updated == null || copied == null
            ? OptionalLong.empty()
            : OptionalLong.of(inserted + updated + copied),
        metric("number of target bytes added", "number of bytes added"),
        metric("number of files added to target", "number of files added."));
  }

  /** Iceberg posts its commit's totals from Spark 4.1 on. Its tasks count all but the files. */
  private Volume ofIceberg(Set<Long> executionIds) {
    OptionalLong files = metric("number of added data files");
    boolean addsDeletes = metric("number of added delete files").orElse(0) > 0;
    return files.orElse(0) == 0
        ? figures.ofTasks(executionIds, true)
        : Volume.of(
            metric("number of added records"),
            addsDeletes ? OptionalLong.empty() : metric("total size of added files (bytes)"),
            files);
  }

  private OptionalLong metric(String... names) {
    return figures.ofDriver(node.metric(names));
  }

  private @Nullable Long count(String... names) {
    OptionalLong value = metric(names);
    return value.isPresent() ? Long.valueOf(value.getAsLong()) : null;
  }
}
