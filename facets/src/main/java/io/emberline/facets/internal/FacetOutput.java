package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Writes facets into an event, leaving out those that the user disabled. */
final class FacetOutput {
  private static final SerializedString PRODUCER = new SerializedString("_producer");
  private static final SerializedString SCHEMA_URL = new SerializedString("_schemaURL");

  private final JsonGenerator json;
  private final SerializedString producer;
  private final Set<String> disabled;

  FacetOutput(JsonGenerator json, SerializedString producer, Set<String> disabled) {
    this.json = json;
    this.producer = producer;
    this.disabled = disabled;
  }

  /** Opens a facet's object, for the caller to fill and close. False if the facet is disabled. */
  boolean open(String key, String schemaUrl) throws IOException {
    if (disabled.contains(key)) {
      return false;
    }
    json.writeObjectFieldStart(key);
    json.writeFieldName(PRODUCER);
    json.writeString(producer);
    json.writeFieldName(SCHEMA_URL);
    json.writeString(schemaUrl);
    return true;
  }

  void write(Facet facet) throws IOException {
    if (open(facet.key(), facet.schemaUrl())) {
      facet.writeFields(json);
      json.writeEndObject();
    }
  }

  void write(List<Facet> facets) throws IOException {
    for (Facet facet : facets) {
      write(facet);
    }
  }
}
