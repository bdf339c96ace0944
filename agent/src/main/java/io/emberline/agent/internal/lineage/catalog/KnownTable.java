package io.emberline.agent.internal.lineage.catalog;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A table as it was last seen. */
@AutoValue
public abstract class KnownTable {
  /** Without figures, version or change. */
  public abstract Dataset dataset();

  /** Null unless it is a table of the session catalog whose folder is known. */
  public abstract @Nullable URI location();

  /** Whether the catalog moves its folder when it is renamed. */
  public abstract boolean isManaged();

  /** These come last in its schema, so new columns go before them. */
  public abstract int partitionColumns();

  /** False while its location is only the usual one, which the storage has yet to confirm. */
  public abstract boolean isCertain();

  public static KnownTable of(Dataset dataset) {
    return of(dataset, null, false, 0, true);
  }

  public static KnownTable of(
      Dataset dataset,
      @Nullable URI location,
      boolean isManaged,
      int partitionColumns,
      boolean isCertain) {
    return new AutoValue_KnownTable(
        description(dataset), location, isManaged, partitionColumns, isCertain);
  }

  public final KnownTable with(Dataset dataset) {
    return of(dataset, location(), isManaged(), partitionColumns(), isCertain());
  }

  static Dataset description(Dataset dataset) {
    return Dataset.named(dataset.name())
        .schema(dataset.schema())
        .symlinks(dataset.symlinks())
        .facets(dataset.facets())
        .build();
  }
}
