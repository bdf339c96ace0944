package io.emberline.cli.internal.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The JSON parser, with room for a string as long as the longest line. */
final class Json {
  static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              // Column names are keys, so there is no end of them to intern.
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .build());

  private Json() {}
}
