package io.emberline.facets;

import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where the columns of a table or a query come from. */
@AutoValue
public abstract class ColumnLineage {
  /** One column and its sources. */
  @AutoValue
  public abstract static class Column {
    public abstract String name();

    public abstract List<ColumnSource> sources();

    public static Column of(String name, Collection<ColumnSource> sources) {
      return new AutoValue_ColumnLineage_Column(name, List.copyOf(sources));
    }
  }

  /** The columns by position. */
  public abstract List<Column> columns();

  /** The columns that decide which rows there are, and their order. */
  public abstract List<ColumnSource> dataset();

  public static ColumnLineage of(List<Column> columns, Collection<ColumnSource> dataset) {
    return new AutoValue_ColumnLineage(List.copyOf(columns), List.copyOf(dataset));
  }

  /** Returns the lineage of a dataset that received both writes, matching columns by name. */
  public final ColumnLineage union(ColumnLineage other) {
    Map<String, Set<ColumnSource>> byName = new LinkedHashMap<>();
    Set<ColumnSource> steering = new LinkedHashSet<>();
    for (ColumnLineage part : List.of(this, other)) {
      for (Column column : part.columns()) {
        byName.computeIfAbsent(column.name(), n -> new LinkedHashSet<>()).addAll(column.sources());
      }
      steering.addAll(part.dataset());
    }
    List<Column> united = new ArrayList<>();
    byName.forEach((name, sources) -> united.add(Column.of(name, sources)));
    return of(united, steering);
  }
}
