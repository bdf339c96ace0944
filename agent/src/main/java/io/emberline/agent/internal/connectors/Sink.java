package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** What a command changes. */
@AutoValue
public abstract class Sink {
  /** A write that reaches no dataset, such as to the console. */
  public static final Sink NONE = to(List.of()).build();

  /** Gives the datasets as they stand after the command, with figures, versions and reports. */
  public interface Meter {
    /** Also called after a failure; the caller then drops the figures. */
    List<Dataset> measure(Outcome outcome);
  }

  /** Empty if they are only known later, from a nested write or from the meter. */
  public abstract List<Dataset> datasets();

  public abstract Meter meter();

  /** Whether START must wait for a nested write, or the end, to name the datasets. */
  public abstract boolean isNamedLater();

  /** Completes the datasets of nested writes, as CREATE TABLE AS SELECT does for its insert. */
  public abstract UnaryOperator<Dataset> aroundNested();

  /** The plans that the command reads. */
  public abstract List<LogicalPlan> reads();

  /** Inputs that are in no plan, such as the files of LOAD DATA. */
  public abstract List<Dataset> extraInputs();

  /** The plan whose rows are written, for column lineage. */
  public abstract @Nullable LogicalPlan query();

  /** The names under which the query's columns are stored, if they are not its own. */
  public abstract @Nullable List<String> columnNames();

  /** Whether the command is a MERGE, UPDATE or DELETE, whose columns are traced from itself. */
  public abstract boolean isRowLevel();

  /** Whether it only writes files, which a {@link LoneCommit} then adds to the dataset. */
  public abstract boolean isCommittedLater();

  /** The last part of the job's name. */
  public abstract @Nullable String jobSuffix();

  public abstract Builder toBuilder();

  /** Starts a sink that has no figures. */
  public static Builder to(List<Dataset> datasets) {
    return new AutoValue_Sink.Builder()
        .datasets(datasets)
        .meter(outcome -> datasets)
        .isNamedLater(false)
        .aroundNested(UnaryOperator.identity())
        .reads(List.of())
        .extraInputs(List.of())
        .isRowLevel(false)
        .isCommittedLater(false);
  }

  /** Starts a V2 sink whose only figure is the rows that Spark handed to it. */
  public static Builder counted(List<Dataset> datasets) {
    return to(datasets)
        .meter(
            outcome -> {
              SparkPlan node = outcome.node();
              boolean countsDeletes =
                  node != null && Scala.className(node).equals("WriteDeltaExec");
              return Measured.rows(
                  datasets, countsDeletes ? OptionalLong.empty() : outcome.rowsCommitted());
            });
  }

  /** Returns this sink with a change to each dataset, before and after it is measured. */
  public final Sink map(UnaryOperator<Dataset> change) {
    Meter meter = meter();
    return toBuilder()
        .datasets(mapped(datasets(), change))
        .meter(outcome -> mapped(meter.measure(outcome), change))
        .build();
  }

  public final Sink withLifecycle(@Nullable Lifecycle lifecycle) {
    return lifecycle == null ? this : map(d -> d.toBuilder().lifecycle(lifecycle).build());
  }

  private static List<Dataset> mapped(List<Dataset> datasets, UnaryOperator<Dataset> change) {
    List<Dataset> changed = new ArrayList<>(datasets);
    changed.replaceAll(change);
    return changed;
  }

  /** Collects a sink's properties. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder datasets(List<Dataset> datasets);

    public abstract Builder meter(Meter meter);

    public abstract Builder isNamedLater(boolean isNamedLater);

    public abstract Builder aroundNested(UnaryOperator<Dataset> aroundNested);

    public abstract Builder reads(List<LogicalPlan> reads);

    public abstract Builder extraInputs(List<Dataset> extraInputs);

    abstract Builder query(@Nullable LogicalPlan query);

    public abstract Builder columnNames(@Nullable List<String> columnNames);

    public abstract Builder isRowLevel(boolean isRowLevel);

    public abstract Builder isCommittedLater(boolean isCommittedLater);

    public abstract Builder jobSuffix(@Nullable String jobSuffix);

    /** Says that the command reads this plan and stores its rows. */
    public final Builder storing(LogicalPlan query) {
      return query(query).reads(List.of(query));
    }

    public abstract Sink build();
  }
}
