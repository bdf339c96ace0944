package io.emberline.facets;

import com.google.auto.value.AutoValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column, or a field nested in one. */
@AutoValue
public abstract class SchemaField {
  public abstract String name();

  public abstract @Nullable String type();

  public abstract @Nullable String description();

  public abstract List<SchemaField> fields();

  public static SchemaField of(
      String name, @Nullable String type, @Nullable String description, List<SchemaField> fields) {
    return new AutoValue_SchemaField(name, type, description, List.copyOf(fields));
  }
}
