package io.emberline.agent.spi;

import com.google.auto.value.AutoValue;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.Dataset;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a leaf of a plan reads, and how to measure a scan of it. */
@AutoValue
public abstract class ReadSource {
  /** A leaf that reads no dataset, such as a range or local rows. */
  public static final ReadSource NONE = of(List.of());

  ReadSource() {}

  /** Gives the datasets of one scan that ran, with its figures, version and reports. */
  public interface Meter {
    List<Dataset> measure(ScanResult scan);
  }

  public abstract List<Dataset> datasets();

  public abstract Meter meter();

  /** The columns' sources by position, if they are not simply the datasets' columns. */
  public abstract @Nullable ColumnLineage lineage();

  /** Whether it reads datasets that only its meter can name, as a pattern of topics does. */
  public abstract boolean isNamedLater();

  /** A source whose only figure is its rows. */
  public static ReadSource of(List<Dataset> datasets) {
    return of(datasets, scan -> scan.withRows(datasets));
  }

  public static ReadSource of(List<Dataset> datasets, Meter meter) {
    return new AutoValue_ReadSource(List.copyOf(datasets), meter, null, false);
  }

  public static ReadSource namedLater(Meter meter) {
    return new AutoValue_ReadSource(List.of(), meter, null, true);
  }

  /** A source that leads to these datasets and claims no read of them, as a checkpoint does. */
  public static ReadSource unread(List<Dataset> datasets) {
    return of(datasets, scan -> List.of());
  }

  public final ReadSource withLineage(ColumnLineage lineage) {
    return new AutoValue_ReadSource(datasets(), meter(), lineage, isNamedLater());
  }

  /** For columns that are not the datasets' own, and whose sources cannot be seen. */
  public final ReadSource withoutLineage(StructType schema) {
    List<ColumnLineage.Column> columns = new ArrayList<>();
    for (String name : schema.fieldNames()) {
      columns.add(ColumnLineage.Column.of(name, List.of()));
    }
    return withLineage(ColumnLineage.of(columns, List.of()));
  }
}
