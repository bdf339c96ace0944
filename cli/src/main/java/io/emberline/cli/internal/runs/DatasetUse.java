package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.emberline.cli.internal.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One input or output of one run. */
@AutoValue
public abstract class DatasetUse {
  private static final List<String> REPORTED_FACETS =
      List.of("columnLineage", "version", "icebergScanReport", "icebergCommitReport");

  /** Thousands of runs name the same few schemas. */
  private static final Interner<ImmutableList<Column>> SCHEMAS = Interners.newWeakInterner();

  static DatasetUse input(JsonNode dataset, Detail detail) {
    return of(dataset, dataset.path("inputFacets"), "inputStatistics", detail);
  }

  static DatasetUse output(JsonNode dataset, Detail detail) {
    return of(dataset, dataset.path("outputFacets"), "outputStatistics", detail);
  }

  private static DatasetUse of(JsonNode dataset, JsonNode ofUse, String statistics, Detail detail) {
    JsonNode facets = dataset.path("facets");
    return new AutoValue_DatasetUse(
        Name.of(dataset),
        table(facets),
        Volume.of(ofUse.path(statistics)),
        rowChanges(ofUse.path("emberline_rowChanges")),
        Run.text(facets.at("/lifecycleStateChange/lifecycleStateChange")),
        detail == Detail.FIGURES
            ? ImmutableList.of()
            : SCHEMAS.intern(Column.all(facets.path("schema"))),
        detail == Detail.EVERYTHING
            ? RawFacets.pick(REPORTED_FACETS, facets, ofUse)
            : ImmutableMap.of());
  }

  public abstract Name name();

  /** Its name in a catalog. */
  public abstract Optional<String> table();

  public abstract Volume volume();

  /** Such as "10 inserted, 5 updated". */
  public abstract Optional<String> rowChanges();

  /** Such as OVERWRITE; empty for an append. */
  public abstract Optional<String> lifecycle();

  /** Empty if the schema is not known. */
  public abstract ImmutableList<Column> columns();

  /** JSON text by the facet's name. */
  public abstract ImmutableMap<String, String> facets();

  /** This use, with its gaps filled from an earlier event of the run. */
  DatasetUse orElse(DatasetUse older) {
    return new AutoValue_DatasetUse(
        name(),
        table().or(older::table),
        volume().orElse(older.volume()),
        rowChanges().or(older::rowChanges),
        lifecycle().or(older::lifecycle),
        columns().isEmpty() ? older.columns() : columns(),
        RawFacets.overlay(older.facets(), facets()));
  }

  DatasetUse withoutFigures() {
    return new AutoValue_DatasetUse(
        name(), table(), Volume.UNMEASURED, Optional.empty(), lifecycle(), columns(), facets());
  }

  private static Optional<String> table(JsonNode facets) {
    for (JsonNode link : facets.at("/symlinks/identifiers")) {
      if (link.path("type").asText().equals("TABLE")) {
        return Run.text(link.path("name"));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> rowChanges(JsonNode facet) {
    List<String> parts = new ArrayList<>();
    for (String kind : List.of("inserted", "updated", "deleted", "copied")) {
      Volume.count(facet.path(kind)).ifPresent(rows -> parts.add(Units.number(rows) + " " + kind));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", parts));
  }
}
