package io.emberline.facets.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;

/** Masks every string as a name unless told its kind, so that no writer can forget one. */
final class MaskingGenerator extends JsonGeneratorDelegate {
  private final Masking masking;

  MaskingGenerator(JsonGenerator json, Masking masking) {
    super(json);
    this.masking = masking;
  }

  /** Returns a name as it will be written. Two names that differ only by a secret become one. */
  String asWritten(String name) {
    return masking.name(name);
  }

  @Override
  public void writeFieldName(String name) throws IOException {
    delegate.writeFieldName(masking.name(name));
  }

  @Override
  public void writeString(String name) throws IOException {
    delegate.writeString(masking.name(name));
  }

  void writeSql(String sql) throws IOException {
    delegate.writeString(masking.sql(sql));
  }

  void writeText(String key, String text) throws IOException {
    delegate.writeString(masking.text(key, text));
  }
}
