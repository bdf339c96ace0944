package io.emberline.facets.internal;

import com.google.auto.value.AutoValue;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An input or output of a run, with all that is known about it so far. */
@AutoValue
public abstract class Dataset {
  /** The most original paths that one dataset lists. */
  public static final int MAX_LOCATIONS = 100;

  public abstract DatasetName name();

  public abstract List<SchemaField> schema();

  /** The table names by which catalogs know it. */
  public abstract List<DatasetName> symlinks();

  /** The paths that were really named, where the name was cut back to their root. */
  public abstract List<String> locations();

  /** Further dataset facets, such as {@code catalog} and {@code storage}. */
  public abstract List<Facet> facets();

  public abstract @Nullable String version();

  public abstract @Nullable Lifecycle lifecycle();

  public abstract @Nullable DatasetName previousName();

  /** Null if nothing was moved; an unmeasured volume if something was, but nobody counted it. */
  public abstract @Nullable Volume volume();

  /** Input or output facets, which describe this run's use of the dataset. */
  public abstract List<Facet> reports();

  public abstract @Nullable ColumnLineage columnLineage();

  public abstract Builder toBuilder();

  public static Builder named(DatasetName name) {
    return new AutoValue_Dataset.Builder()
        .name(name)
        .schema(List.of())
        .symlinks(List.of())
        .locations(List.of())
        .facets(List.of())
        .reports(List.of());
  }

  public final Dataset withVolume(@Nullable Volume volume) {
    return toBuilder().volume(volume).build();
  }

  public final Dataset withReport(@Nullable Facet report) {
    return report == null ? this : toBuilder().reports(byKey(reports(), List.of(report))).build();
  }

  /**
   * Joins two mentions of one dataset. Volumes add up, the first description stands, and the later
   * version and reports win.
   */
  public final Dataset mergedWith(Dataset later) {
    Volume volume = volume();
    Volume laterVolume = later.volume();
    ColumnLineage lineage = columnLineage();
    ColumnLineage laterLineage = later.columnLineage();
    return toBuilder()
        .schema(schema().isEmpty() ? later.schema() : schema())
        .symlinks(union(symlinks(), later.symlinks()))
        .locations(union(locations(), later.locations()))
        .facets(byKey(later.facets(), facets()))
        .version(later.version() != null ? later.version() : version())
        .lifecycle(lifecycle() != null ? lifecycle() : later.lifecycle())
        .previousName(previousName() != null ? previousName() : later.previousName())
        .volume(
            volume == null ? laterVolume : laterVolume == null ? volume : volume.plus(laterVolume))
        .reports(byKey(reports(), later.reports()))
        .columnLineage(
            lineage == null
                ? laterLineage
                : laterLineage == null ? lineage : lineage.union(laterLineage))
        .build();
  }

  /** Stops growing just past the limit, which tells the writer that the list is incomplete. */
  private static <T> List<T> union(List<T> first, List<T> second) {
    if (second.isEmpty() || first.size() > MAX_LOCATIONS || first.equals(second)) {
      return first;
    }
    Set<T> all = new LinkedHashSet<>(first);
    all.addAll(second);
    return List.copyOf(all);
  }

  private static List<Facet> byKey(List<Facet> weaker, List<Facet> stronger) {
    if (weaker.isEmpty() || stronger.isEmpty()) {
      return weaker.isEmpty() ? stronger : weaker;
    }
    Map<String, Facet> all = new LinkedHashMap<>();
    weaker.forEach(facet -> all.put(facet.key(), facet));
    stronger.forEach(facet -> all.merge(facet.key(), facet, Facet::mergedWith));
    return List.copyOf(all.values());
  }

  /** Collects a dataset's properties. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder name(DatasetName name);

    public abstract Builder schema(List<SchemaField> schema);

    public abstract Builder symlinks(List<DatasetName> symlinks);

    public abstract Builder locations(List<String> locations);

    public abstract Builder facets(List<Facet> facets);

    public abstract Builder version(@Nullable String version);

    public abstract Builder lifecycle(@Nullable Lifecycle lifecycle);

    public abstract Builder previousName(@Nullable DatasetName previousName);

    public abstract Builder volume(@Nullable Volume volume);

    public abstract Builder reports(List<Facet> reports);

    public abstract Builder columnLineage(@Nullable ColumnLineage columnLineage);

    public abstract Dataset build();
  }
}
