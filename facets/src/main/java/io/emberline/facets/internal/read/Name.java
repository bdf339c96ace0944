package io.emberline.facets.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import io.emberline.facets.internal.names.StableNames;

/** What identifies a job or a dataset. */
@AutoValue
public abstract class Name {
  /** Reads the fields {@code namespace} and {@code name}. */
  public static Name of(JsonNode json) {
    return of(json.path("namespace").asText(), json.path("name").asText());
  }

  public static Name of(String namespace, String name) {
    return new AutoValue_Name(namespace, name);
  }

  public abstract String namespace();

  public abstract String name();

  /** With its dates, times and random ids folded away. */
  public Name folded() {
    String stable = StableNames.fold(name());
    return stable.equals(name()) ? this : of(namespace(), stable);
  }

  /** The end of a path, such as {@code bronze/orders}. */
  String lastSegments() {
    String path = name().replaceAll("^/+|/+$", "");
    int start = path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1;
    return path.isEmpty() ? location() : path.substring(start);
  }

  /** A dataset's name as a path or URL, such as {@code s3://lake/orders}. */
  public String location() {
    if (namespace().equals("file") || namespace().isEmpty()) {
      return name();
    }
    return namespace() + (namespace().endsWith("/") || name().startsWith("/") ? "" : "/") + name();
  }
}
