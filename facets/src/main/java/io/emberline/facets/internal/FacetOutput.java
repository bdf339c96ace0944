package io.emberline.facets.internal;

import com.fasterxml.jackson.core.io.SerializedString;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes facets into an event, leaving out those that the user disabled. */
final class FacetOutput {
  private static final SerializedString PRODUCER = new SerializedString("_producer");
  private static final SerializedString SCHEMA_URL = new SerializedString("_schemaURL");

  private final MaskingGenerator json;
  private final SerializedString producer;
  private final Set<String> disabled;

  FacetOutput(MaskingGenerator json, SerializedString producer, Set<String> disabled) {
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
      if (facet instanceof StreamedFacet) {
        ((StreamedFacet) facet).writeFields(json);
      } else {
        writeEntries(((PlainFacet) facet).fields());
      }
      json.writeEndObject();
    }
  }

  void write(List<? extends Facet> facets) throws IOException {
    for (Facet facet : facets) {
      write(facet);
    }
  }

  private void writeEntries(Map<?, ? extends @Nullable Object> entries) throws IOException {
    for (Map.Entry<?, ? extends @Nullable Object> entry : entries.entrySet()) {
      if (entry.getValue() != null) {
        String key = String.valueOf(entry.getKey());
        json.writeFieldName(key);
        writeValue(key, entry.getValue());
      }
    }
  }

  private void writeValue(String key, @Nullable Object value) throws IOException {
    if (value instanceof Map) {
      json.writeStartObject();
      writeEntries((Map<?, ?>) value);
      json.writeEndObject();
    } else if (value instanceof Collection) {
      json.writeStartArray();
      for (Object item : (Collection<?>) value) {
        writeValue(key, item);
      }
      json.writeEndArray();
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeText(key, value.toString());
    }
  }
}
