package io.emberline.agent.internal.lineage.logged;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.facets.Lifecycle;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A node of a logged plan that writes or changes a dataset. */
@AutoValue
abstract class LoggedWrite {
  /** Where its figures are. */
  enum Counted {
    /** It moves no rows, or leaves that to a write inside it. */
    NOWHERE,
    /** In the metrics of Spark's file writer, on the node. */
    ON_NODE,
    /** In the same metrics, which Delta and streams post under ids that no plan has. */
    BY_FILE_WRITER,
    BY_DELTA_COMMAND,
    BY_ICEBERG,
    /** Only the rows, by the tasks. */
    BY_TASKS
  }

  abstract LoggedNode node();

  /** Null if only the rest of the action can tell. */
  abstract @Nullable LoggedUse use();

  abstract @Nullable TableId table();

  /** Where Spark's file writer puts its files. */
  abstract @Nullable URI folder();

  abstract @Nullable String jobSuffix();

  abstract @Nullable Lifecycle lifecycle();

  abstract Counted counted();

  /** Whether it updates or deletes rows, and so reads its target too. */
  abstract boolean isRowLevel();

  /** Whether it has done nothing unless a job ran, as with {@code mode("ignore")}. */
  abstract boolean needsJob();

  static Builder by(LoggedNode node, Counted counted) {
    return new AutoValue_LoggedWrite.Builder()
        .node(node)
        .counted(counted)
        .isRowLevel(false)
        .needsJob(false);
  }

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder node(LoggedNode node);

    abstract Builder use(@Nullable LoggedUse use);

    abstract Builder table(@Nullable TableId table);

    abstract Builder folder(@Nullable URI folder);

    abstract Builder jobSuffix(@Nullable String jobSuffix);

    abstract Builder lifecycle(@Nullable Lifecycle lifecycle);

    abstract Builder counted(Counted counted);

    abstract Builder isRowLevel(boolean isRowLevel);

    abstract Builder needsJob(boolean needsJob);

    abstract LoggedWrite build();
  }
}
