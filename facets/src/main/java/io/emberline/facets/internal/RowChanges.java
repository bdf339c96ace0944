package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.auto.value.AutoValue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The facet {@code emberline_rowChanges}. A count that the engine did not make is null. */
@AutoValue
public abstract class RowChanges implements Facet {
  public abstract @Nullable Long inserted();

  public abstract @Nullable Long updated();

  public abstract @Nullable Long deleted();

  public abstract @Nullable Long copied();

  /** Returns null if nothing was counted. */
  public static @Nullable RowChanges of(
      @Nullable Long inserted,
      @Nullable Long updated,
      @Nullable Long deleted,
      @Nullable Long copied) {
    return inserted == null && updated == null && deleted == null && copied == null
        ? null
        : new AutoValue_RowChanges(inserted, updated, deleted, copied);
  }

  @Override
  public final String key() {
    return "emberline_rowChanges";
  }

  @Override
  public final String schemaUrl() {
    return SchemaUrls.own("EmberlineRowChangesOutputDatasetFacet");
  }

  @Override
  public final void writeFields(JsonGenerator json) throws IOException {
    write(json, "inserted", inserted());
    write(json, "updated", updated());
    write(json, "deleted", deleted());
    write(json, "copied", copied());
  }

  private static void write(JsonGenerator json, String key, @Nullable Long count)
      throws IOException {
    if (count != null) {
      json.writeNumberField(key, count);
    }
  }

  /** The statements of a stream's batches add up. */
  @Override
  public final Facet mergedWith(Facet later) {
    if (!(later instanceof RowChanges)) {
      return later;
    }
    RowChanges more = (RowChanges) later;
    return new AutoValue_RowChanges(
        sum(inserted(), more.inserted()),
        sum(updated(), more.updated()),
        sum(deleted(), more.deleted()),
        sum(copied(), more.copied()));
  }

  private static @Nullable Long sum(@Nullable Long first, @Nullable Long second) {
    return first == null || second == null ? null : Long.valueOf(first + second);
  }
}
