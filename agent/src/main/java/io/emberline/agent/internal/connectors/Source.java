package io.emberline.agent.internal.connectors;

import com.google.auto.value.AutoValue;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.Dataset;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a leaf of a plan reads. */
@AutoValue
public abstract class Source {
  /** A leaf that reads no dataset, such as a range or local rows. */
  public static final Source NONE = of(List.of());

  /** Gives the datasets of one scan that ran, with its figures, version and reports. */
  public interface Meter {
    List<Dataset> measure(Scan scan);
  }

  public abstract List<Dataset> datasets();

  public abstract Meter meter();

  /** The columns' sources by position, if they are not simply the datasets' columns. */
  public abstract @Nullable ColumnLineage lineage();

  /** Whether it reads datasets that only its meter can name. */
  public abstract boolean isUnnamed();

  /** A source whose only figure is its rows, which belong to nobody if it has several datasets. */
  public static Source of(List<Dataset> datasets) {
    return of(datasets, scan -> Measured.rows(datasets, scan.rows()));
  }

  public static Source of(List<Dataset> datasets, Meter meter) {
    return new AutoValue_Source(List.copyOf(datasets), meter, null, false);
  }

  public static Source unnamed(Meter meter) {
    return new AutoValue_Source(List.of(), meter, null, true);
  }

  /** Rows that were kept from an earlier read: they have that read's lineage, and claim no read. */
  public static Source kept(
      List<Dataset> datasets, @Nullable ColumnLineage lineage, StructType schema) {
    Source source = of(datasets, scan -> List.of());
    return lineage == null ? source.withoutColumns(schema) : source.withLineage(lineage);
  }

  /** For rows that went through functions which Spark cannot see into. */
  public final Source withoutColumns(StructType schema) {
    List<ColumnLineage.Column> columns = new ArrayList<>();
    for (String name : schema.fieldNames()) {
      columns.add(ColumnLineage.Column.of(name, List.of()));
    }
    return withLineage(ColumnLineage.of(columns, List.of()));
  }

  public final Source withLineage(@Nullable ColumnLineage lineage) {
    return new AutoValue_Source(datasets(), meter(), lineage, isUnnamed());
  }
}
