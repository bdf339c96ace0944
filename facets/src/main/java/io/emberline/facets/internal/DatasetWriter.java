package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes the inputs and outputs of one event. */
final class DatasetWriter {
  private static final String DATA_SOURCE = SchemaUrls.standard("1-0-1", "DatasourceDatasetFacet");
  private static final String SCHEMA = SchemaUrls.standard("1-2-0", "SchemaDatasetFacet");
  private static final String SYMLINKS = SchemaUrls.standard("1-0-1", "SymlinksDatasetFacet");
  private static final String VERSION = SchemaUrls.standard("1-0-1", "DatasetVersionDatasetFacet");
  private static final String LIFECYCLE =
      SchemaUrls.standard("1-0-1", "LifecycleStateChangeDatasetFacet");
  private static final String COLUMNS = SchemaUrls.standard("1-2-0", "ColumnLineageDatasetFacet");

  /** The names that differ between inputs and outputs. */
  enum Side {
    INPUT("input", "InputStatisticsInputDatasetFacet", "1-0-0", "InputSubsetInputDatasetFacet"),
    OUTPUT(
        "output", "OutputStatisticsOutputDatasetFacet", "1-0-2", "OutputSubsetOutputDatasetFacet");

    private final String list;
    private final String facets;
    private final String statistics;
    private final String statisticsUrl;
    private final String condition;
    private final String subsetUrl;

    Side(String word, String statisticsSchema, String statisticsVersion, String subsetSchema) {
      list = word + "s";
      facets = word + "Facets";
      statistics = word + "Statistics";
      statisticsUrl = SchemaUrls.standard(statisticsVersion, statisticsSchema);
      condition = word + "Condition";
      subsetUrl = SchemaUrls.standard("1-0-0", "BaseSubsetDatasetFacet", subsetSchema);
    }
  }

  private final JsonGenerator json;
  private final FacetOutput facets;
  private final Detail detail;

  DatasetWriter(JsonGenerator json, FacetOutput facets, Detail detail) {
    this.json = json;
    this.facets = facets;
    this.detail = detail;
  }

  void write(Side side, List<Dataset> datasets) throws IOException {
    json.writeArrayFieldStart(side.list);
    for (Dataset dataset : datasets) {
      json.writeStartObject();
      writeName(dataset.name());
      json.writeObjectFieldStart("facets");
      writeDescription(dataset);
      writeChange(dataset);
      json.writeEndObject();
      json.writeObjectFieldStart(side.facets);
      writeUse(side, dataset);
      json.writeEndObject();
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeName(DatasetName name) throws IOException {
    json.writeStringField("namespace", name.namespace());
    json.writeStringField("name", name.name());
  }

  private void writeDescription(Dataset dataset) throws IOException {
    if (facets.open("dataSource", DATA_SOURCE)) {
      json.writeStringField("name", dataset.name().namespace());
      json.writeStringField("uri", dataset.name().namespace());
      json.writeEndObject();
    }
    if (!dataset.schema().isEmpty()
        && detail.isAbove(Detail.NO_SCHEMA)
        && facets.open("schema", SCHEMA)) {
      writeFields(dataset.schema());
      json.writeEndObject();
    }
    if (!dataset.symlinks().isEmpty() && facets.open("symlinks", SYMLINKS)) {
      json.writeArrayFieldStart("identifiers");
      for (DatasetName link : dataset.symlinks()) {
        json.writeStartObject();
        writeName(link);
        json.writeStringField("type", "TABLE");
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    facets.write(dataset.facets());
  }

  private void writeFields(List<SchemaField> fields) throws IOException {
    json.writeArrayFieldStart("fields");
    for (SchemaField field : fields) {
      json.writeStartObject();
      json.writeStringField("name", field.name());
      writeIfPresent("type", field.type());
      writeIfPresent("description", field.description());
      if (!field.fields().isEmpty() && detail.isAbove(Detail.NO_NESTED_SCHEMA)) {
        writeFields(field.fields());
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeChange(Dataset dataset) throws IOException {
    if (dataset.version() != null && facets.open("version", VERSION)) {
      json.writeStringField("datasetVersion", dataset.version());
      json.writeEndObject();
    }
    Lifecycle lifecycle = dataset.lifecycle();
    if (lifecycle != null && facets.open("lifecycleStateChange", LIFECYCLE)) {
      json.writeStringField("lifecycleStateChange", lifecycle.name());
      DatasetName previous = dataset.previousName();
      if (previous != null) {
        json.writeObjectFieldStart("previousIdentifier");
        writeName(previous);
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    ColumnLineage lineage = dataset.columnLineage();
    if (lineage != null
        && detail.isAbove(Detail.NO_COLUMN_LINEAGE)
        && facets.open("columnLineage", COLUMNS)) {
      new ColumnLineageWriter(json).write(lineage);
      json.writeEndObject();
    }
  }

  private void writeUse(Side side, Dataset dataset) throws IOException {
    Volume volume = dataset.volume();
    if (volume != null
        && !volume.equals(Volume.UNMEASURED)
        && facets.open(side.statistics, side.statisticsUrl)) {
      writeIfPresent("rowCount", volume.rows());
      writeIfPresent("size", volume.bytes());
      writeIfPresent("fileCount", volume.files());
      json.writeEndObject();
    }
    // A list that was cut short would claim that nothing else was touched.
    List<String> locations = dataset.locations();
    if (!locations.isEmpty()
        && locations.size() <= Dataset.MAX_LOCATIONS
        && detail.isAbove(Detail.NO_SCHEMA)
        && facets.open("subset", side.subsetUrl)) {
      json.writeObjectFieldStart(side.condition);
      json.writeStringField("type", "location");
      json.writeArrayFieldStart("locations");
      for (String location : locations) {
        json.writeString(location);
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeEndObject();
    }
    facets.write(dataset.reports());
  }

  private void writeIfPresent(String key, @Nullable String value) throws IOException {
    if (value != null) {
      json.writeStringField(key, value);
    }
  }

  private void writeIfPresent(String key, OptionalLong value) throws IOException {
    if (value.isPresent()) {
      json.writeNumberField(key, value.getAsLong());
    }
  }
}
