package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Outcome;
import io.emberline.agent.internal.connectors.files.FileWrites;
import io.emberline.agent.internal.connectors.v2.V2Statements;
import io.emberline.agent.internal.guard.Deadline;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Measures what a statement committed to a Delta table, from the table's own log. */
final class DeltaWrites {
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final Volume NOTHING = Volume.of(0, 0, 0);

  private final DeltaTable table;
  private final Map<String, String> options;
  private final Context context;

  DeltaWrites(DeltaTable table, Map<String, String> options, Context context) {
    this.table = table;
    this.options = options;
    this.context = context;
  }

  Dataset measure(Dataset dataset, Outcome outcome) {
    Window window = context.note(Window.class).orElse(null);
    if (outcome.hasFailed() || window == null) {
      return dataset;
    }
    Volume posted =
        window.isMultiInsert
            ? Volume.UNMEASURED
            : Objects.requireNonNullElse(FileWrites.posted(outcome), NOTHING);
    boolean wroteRows = posted.rows().orElse(1) > 0;
    Long version = window.lastVersion;
    boolean changesRows = !V2Statements.handles(outcome.command());
    if (version == null && !wroteRows) {
      return dataset.withVolume(changesRows ? NOTHING : null);
    }
    if (version == null
        && window.wasAlone
        && Scala.className(outcome.command()).startsWith("WriteTo")) {
      return dataset; // Delta's write inside a micro-batch, which commits afterwards
    }
    LogEntry entry = entry(window, wroteRows ? posted : NOTHING);
    if (entry == null) {
      return dataset.toBuilder()
          .version(window.wasAlone && version != null ? version.toString() : null)
          .volume(changesRows ? withoutLog(outcome, posted) : null)
          .build();
    }
    Volume volume = entry.volume();
    if (volume.rows().isEmpty() && wroteOnce(outcome) && !entry.hasChangeFiles()) {
      volume = volume.withRows(posted.rows());
    }
    Dataset.Builder written =
        dataset.toBuilder()
            .version(Long.toString(entry.version))
            .volume(changesRows ? volume : null);
    if (entry.schema != null) {
      written.schema(context.schema((StructType) DataType.fromJson(entry.schema)));
    }
    return written.rowChanges(entry.rowChanges()).build();
  }

  /**
   * Spark's own count includes empty files, change data and compaction, which only the log tells
   * apart.
   */
  private Volume withoutLog(Outcome outcome, Volume posted) {
    if (posted.rows().orElse(1) == 0) {
      return DeltaCommands.addsExistingFiles(outcome.command()) ? Volume.UNMEASURED : NOTHING;
    }
    return wroteOnce(outcome) && !mayHoldChangeData(outcome)
        ? Volume.ofRows(posted.rows())
        : Volume.UNMEASURED;
  }

  private static boolean wroteOnce(Outcome outcome) {
    List<Volume> jobs = outcome.fileWrites();
    return jobs != null && jobs.size() == 1;
  }

  private boolean mayHoldChangeData(Outcome outcome) {
    return DeltaCommands.isRowLevel(outcome.command())
        || options.containsKey("replaceWhere")
        || Scala.className(outcome.command()).equals("OverwriteByExpression");
  }

  private @Nullable LogEntry entry(Window window, Volume written) {
    try {
      return Deadline.within(LIMIT, () -> search(window, written));
    } catch (Exception e) {
      // A job may well remove a table right after it has written it.
      LoggerFactory.getLogger(DeltaWrites.class)
          .debug("Cannot read the log of {}", table.location, e);
      return null;
    }
  }

  private @Nullable LogEntry search(Window window, Volume written) throws IOException {
    Configuration conf = context.session().sessionState().newHadoopConf();
    options.forEach(
        (key, value) -> {
          if (key.startsWith("fs.") || key.startsWith("dfs.")) { // as Delta passes them on
            conf.set(key, value);
          }
        });
    LogReader log = new LogReader(table.location, conf);
    Long version = window.lastVersion;
    if (window.wasAlone && version != null) {
      LogEntry last = log.read(version);
      LogEntry own = last.isAutomatic ? log.read(version - 1) : last; // compaction followed it
      if (window.holds(own.time)) {
        return own;
      }
    }
    return written.equals(NOTHING) ? null : log.find(window, written);
  }
}
