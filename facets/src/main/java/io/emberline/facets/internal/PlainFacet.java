package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.auto.value.AutoValue;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A facet made of maps, lists, strings, numbers and booleans. Null values are left out. */
@AutoValue
public abstract class PlainFacet implements Facet {
  @Override
  public abstract String key();

  @Override
  public abstract String schemaUrl();

  public abstract Map<String, @Nullable Object> fields();

  public static PlainFacet of(
      String key, String schemaUrl, Map<String, ? extends @Nullable Object> fields) {
    return new AutoValue_PlainFacet(
        key, schemaUrl, Collections.unmodifiableMap(new LinkedHashMap<>(fields)));
  }

  /** Returns the map of alternating keys and values, in their order. */
  public static Map<String, Object> object(@Nullable Object... keysAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object value = keysAndValues[i + 1];
      if (value != null) {
        fields.put(String.valueOf(keysAndValues[i]), value);
      }
    }
    return fields;
  }

  @Override
  public final void writeFields(JsonGenerator json) throws IOException {
    writeEntries(json, fields());
  }

  private static void writeEntries(JsonGenerator json, Map<?, ? extends @Nullable Object> entries)
      throws IOException {
    for (Map.Entry<?, ? extends @Nullable Object> entry : entries.entrySet()) {
      if (entry.getValue() != null) {
        json.writeFieldName(String.valueOf(entry.getKey()));
        writeValue(json, entry.getValue());
      }
    }
  }

  private static void writeValue(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Map) {
      json.writeStartObject();
      writeEntries(json, (Map<?, ?>) value);
      json.writeEndObject();
    } else if (value instanceof Collection) {
      json.writeStartArray();
      for (Object item : (Collection<?>) value) {
        writeValue(json, item);
      }
      json.writeEndArray();
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }
}
