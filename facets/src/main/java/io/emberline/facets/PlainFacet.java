package io.emberline.facets;

import com.google.auto.value.AutoValue;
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
}
