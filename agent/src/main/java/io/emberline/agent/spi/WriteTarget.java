package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What a command changes, and how to measure that once it has run. */
@AutoValue
public abstract class WriteTarget {
  /** A write that reaches no dataset, such as to the console. */
  public static final WriteTarget NONE = to(List.of()).build();

  WriteTarget() {}

  /** Gives the datasets as they stand after the command, with figures, versions and reports. */
  public interface Meter {
    /** Returns none if the command did nothing. After a failure, Emberline drops the figures. */
    List<Dataset> measure(WriteResult result);
  }

  /** When a command's datasets are known, and when they change. */
  public enum Timing {
    /** The plan names them. */
    PLANNED,
    /** A nested write or the meter names them, if the command does anything. START waits. */
    NAMED_LATER,
    /** The command only writes files, which a {@link DetachedCommit} then adds. */
    STAGED
  }

  public abstract List<Dataset> datasets();

  public abstract Meter meter();

  public abstract Timing timing();

  /** Completes each dataset, planned or measured; if they are named later, nested ones too. */
  public abstract UnaryOperator<Dataset> completion();

  /** Whether the writes nested in it are only its means, as to a staging folder, and no outputs. */
  public abstract boolean ownsNestedWrites();

  /** The plans that the command reads. */
  public abstract List<LogicalPlan> reads();

  /** Inputs that are in no plan, such as the files of LOAD DATA. */
  public abstract List<Dataset> extraInputs();

  /** The plan whose rows are written, for column lineage. */
  public abstract @Nullable LogicalPlan query();

  /** The names under which the query's columns are stored, if they are not its own. */
  public abstract @Nullable List<String> columnNames();

  /** What a MERGE, UPDATE or DELETE does to the columns. */
  public abstract @Nullable RowAssignments assignments();

  /** When the table was made, if the connector can tell. It judges CREATE TABLE IF NOT EXISTS. */
  public abstract @Nullable Long createdMillis();

  /** The last part of the job's name. */
  public abstract @Nullable String jobSuffix();

  public abstract Builder toBuilder();

  /** Starts a target that has no figures. */
  public static Builder to(List<Dataset> datasets) {
    return new AutoValue_WriteTarget.Builder()
        .datasets(datasets)
        .meter(result -> datasets)
        .timing(Timing.PLANNED)
        .completion(UnaryOperator.identity())
        .ownsNestedWrites(false)
        .reads(List.of())
        .extraInputs(List.of());
  }

  /** Starts a target whose only figure is the rows that Spark or the tasks counted. */
  public static Builder counted(List<Dataset> datasets) {
    return to(datasets).meter(result -> Dataset.sharing(datasets, result.rowsWritten()));
  }

  /** Starts a target that a nested write, or the meter that the caller adds, will name. */
  public static Builder namedLater() {
    return to(List.of()).timing(Timing.NAMED_LATER);
  }

  public final WriteTarget completedBy(UnaryOperator<Dataset> change) {
    UnaryOperator<Dataset> earlier = completion();
    return toBuilder().completion(dataset -> change.apply(earlier.apply(dataset))).build();
  }

  /** An overwrite that turns out to have changed single rows has overwritten nothing. */
  public final WriteTarget withLifecycle(@Nullable Lifecycle change) {
    return change == null
        ? this
        : completedBy(
            dataset ->
                change == Lifecycle.OVERWRITE
                        && dataset.rowChanges() != null
                        && dataset.partitions().isEmpty()
                    ? dataset
                    : dataset.toBuilder().lifecycle(change).build());
  }

  /** For {@code mode("ignore")} and its kin: the command may leave its target as it was. */
  public final WriteTarget unlessSkipped() {
    Meter meter = meter();
    return toBuilder()
        .datasets(List.of())
        .timing(Timing.NAMED_LATER)
        .meter(
            result -> result.hasWritten() || result.hasFailed() ? meter.measure(result) : List.of())
        .build();
  }

  /** Collects a target's properties. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder datasets(List<Dataset> datasets);

    abstract Builder completion(UnaryOperator<Dataset> completion);

    abstract Builder query(@Nullable LogicalPlan query);

    public abstract Builder meter(Meter meter);

    public abstract Builder timing(Timing timing);

    public abstract Builder ownsNestedWrites(boolean ownsNestedWrites);

    public abstract Builder reads(List<LogicalPlan> reads);

    public abstract Builder extraInputs(List<Dataset> extraInputs);

    public abstract Builder columnNames(@Nullable List<String> columnNames);

    public abstract Builder assignments(@Nullable RowAssignments assignments);

    public abstract Builder createdMillis(@Nullable Long createdMillis);

    public abstract Builder jobSuffix(@Nullable String jobSuffix);

    /** Says that the command reads this plan and stores its rows. */
    public final Builder storing(LogicalPlan query) {
      return query(query).reads(List.of(query));
    }

    public abstract WriteTarget build();
  }
}
