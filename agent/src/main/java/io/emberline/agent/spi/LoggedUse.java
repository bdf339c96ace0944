package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.Problem;
import io.emberline.facets.RowChanges;
import io.emberline.facets.Volume;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** What a logged scan or write touched, what the log does not say of it, and how to measure it. */
@AutoValue
public abstract class LoggedUse {
  /** A scan or write that reaches no dataset. */
  public static final LoggedUse NONE = of(List.of()).unmetered().build();

  LoggedUse() {}

  /** Gives the figures once the action has ended; null if it moves no rows of its own. */
  public interface Meter {
    @Nullable Volume measure(LoggedResult result);
  }

  public abstract List<Dataset> datasets();

  /** What is missing. It is quoted with the figures that no dataset takes. */
  public abstract @Nullable Problem gap();

  /** Whether there is one dataset, and the figures are all its own. */
  public abstract boolean takesFigures();

  /** Whether a nested write, a scan of the statement or else its {@link #table} must name it. */
  public abstract boolean isNamedLater();

  public abstract @Nullable TableIdentifier table();

  /** The folder that it uses, which says where the table of a statement around it lies. */
  public abstract @Nullable URI location();

  public abstract Meter meter();

  public abstract Function<LoggedResult, @Nullable RowChanges> rowChanges();

  /** Completes each dataset; that of a write, after the writes nested in it have. */
  public abstract UnaryOperator<Dataset> completion();

  public abstract @Nullable String jobSuffix();

  /** Whether it is a MERGE, UPDATE or DELETE, or the scan by which one finds its rows. */
  public abstract boolean changesRows();

  /** Whether it scans what a store keeps about its datasets, and so reads none of them. */
  public abstract boolean isBookkeeping();

  /** Whether it has done nothing unless a job ran, as with {@code mode("ignore")}. */
  public abstract boolean needsJob();

  public abstract Builder toBuilder();

  /** Starts a use whose only figure is its rows. */
  public static Builder of(Dataset dataset) {
    return of(List.of(dataset));
  }

  public static Builder of(List<Dataset> datasets) {
    return new AutoValue_LoggedUse.Builder()
        .datasets(datasets)
        .takesFigures(datasets.size() == 1)
        .isNamedLater(false)
        .meter(result -> Volume.ofRows(result.rows()))
        .rowChanges(result -> null)
        .completion(UnaryOperator.identity())
        .changesRows(false)
        .isBookkeeping(false)
        .needsJob(false);
  }

  /** Starts a write to the dataset in a folder, which names its job. */
  public static Builder toFolder(Dataset dataset, URI folder, Naming naming) {
    return of(dataset).location(folder).jobSuffix(naming.jobSuffix(folder));
  }

  /** Starts a use that the log does not name. Its action still gets a run. */
  public static Builder unknown(Problem gap) {
    return of(List.of()).gap(gap);
  }

  public static Builder namedLater() {
    return of(List.of()).isNamedLater(true);
  }

  /** Collects a use's properties. */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    abstract Builder datasets(List<Dataset> datasets);

    abstract Builder isNamedLater(boolean isNamedLater);

    public abstract Builder gap(@Nullable Problem gap);

    public abstract Builder takesFigures(boolean takesFigures);

    public abstract Builder table(@Nullable TableIdentifier table);

    public abstract Builder location(@Nullable URI location);

    public abstract Builder meter(Meter meter);

    public abstract Builder rowChanges(Function<LoggedResult, @Nullable RowChanges> rowChanges);

    public abstract Builder completion(UnaryOperator<Dataset> completion);

    public abstract Builder jobSuffix(@Nullable String jobSuffix);

    public abstract Builder changesRows(boolean changesRows);

    public abstract Builder isBookkeeping(boolean isBookkeeping);

    public abstract Builder needsJob(boolean needsJob);

    public final Builder unmetered() {
      return meter(result -> null);
    }

    public final Builder lifecycle(@Nullable Lifecycle change) {
      return change == null ? this : completion(one -> one.toBuilder().lifecycle(change).build());
    }

    public abstract LoggedUse build();
  }
}
