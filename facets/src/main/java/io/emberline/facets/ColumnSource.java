package io.emberline.facets;

import com.google.auto.value.AutoValue;
import org.jspecify.annotations.Nullable;

/** One way in which an input column reaches an output. */
@AutoValue
public abstract class ColumnSource {
  /** The subtypes of the column lineage facet. */
  public enum Kind {
    IDENTITY,
    TRANSFORMATION,
    AGGREGATION,
    JOIN,
    GROUP_BY,
    FILTER,
    SORT,
    WINDOW,
    CONDITIONAL;

    /** Whether the column's values make the output, rather than steer it. */
    public boolean isDirect() {
      return this == IDENTITY || this == TRANSFORMATION || this == AGGREGATION;
    }
  }

  public abstract DatasetName dataset();

  public abstract String field();

  public abstract Kind kind();

  /** As an event spells it: the name of the kind, unless {@link #withSubtype} gave another. */
  public abstract String subtype();

  public abstract boolean masking();

  /** The expression's text, when the user asked for it. */
  public abstract @Nullable String description();

  public static ColumnSource of(
      DatasetName dataset, String field, Kind kind, boolean masking, @Nullable String description) {
    return new AutoValue_ColumnSource(dataset, field, kind, kind.name(), masking, description);
  }

  /** For a subtype that {@link Kind} lacks. The kind then only tells whether it is direct. */
  public final ColumnSource withSubtype(String subtype) {
    return new AutoValue_ColumnSource(
        dataset(), field(), kind(), subtype, masking(), description());
  }
}
