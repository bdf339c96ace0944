package io.emberline.cli.internal.lineage;

import com.google.auto.value.AutoValue;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.DatasetName;
import java.util.Locale;

/** That a column of one dataset went into a column of another. */
@AutoValue
public abstract class ColumnEdge {
  static ColumnEdge of(DatasetName from, ColumnSource source, DatasetName to, String toColumn) {
    String how = source.subtype().toLowerCase(Locale.ROOT).replace('_', ' ');
    boolean direct = !toColumn.isEmpty() && source.kind().isDirect();
    return new AutoValue_ColumnEdge(from, source.field(), to, toColumn, how, direct);
  }

  public abstract DatasetName from();

  public abstract String fromColumn();

  public abstract DatasetName to();

  /** Empty where the column bears on all rows, as one in a filter or a join does. */
  public abstract String toColumn();

  /** Such as "identity" or "group by"; empty if the sender does not say. */
  public abstract String how();

  /** Whether values flow along it. */
  public abstract boolean direct();
}
