package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** What one run read from a dataset or wrote to it. An empty figure was not measured. */
@AutoValue
public abstract class Volume {
  public static final Volume UNMEASURED =
      new AutoValue_Volume(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty());

  static Volume of(JsonNode statistics) {
    return new AutoValue_Volume(
        count(statistics.path("rowCount")),
        count(statistics.path("size")),
        count(statistics.path("fileCount")));
  }

  public abstract OptionalLong rows();

  public abstract OptionalLong bytes();

  public abstract OptionalLong files();

  Volume orElse(Volume older) {
    return new AutoValue_Volume(
        rows().isPresent() ? rows() : older.rows(),
        bytes().isPresent() ? bytes() : older.bytes(),
        files().isPresent() ? files() : older.files());
  }

  /** Exports from log stores often quote 64-bit numbers. */
  static OptionalLong count(JsonNode value) {
    if (value.isTextual() && value.asText().matches("\\d{1,18}")) {
      return OptionalLong.of(Long.parseLong(value.asText()));
    }
    return value.canConvertToExactIntegral() && value.canConvertToLong() && value.asLong() >= 0
        ? OptionalLong.of(value.asLong())
        : OptionalLong.empty();
  }
}
