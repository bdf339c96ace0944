package io.emberline.cli.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A piece of the page's data: JSON, compressed, in Base64, so that no text in it can be markup. */
final class DataBlock {
  interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private static final ObjectMapper JSON =
      new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

  private final String markup;

  DataBlock(String id, Content content) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(new GZIPOutputStream(compressed))) {
      content.writeTo(json);
    }
    String base64 = Base64.getEncoder().encodeToString(compressed.toByteArray());
    markup = "<script type=\"application/gzip\" id=\"" + id + "\">" + base64 + "</script>\n";
  }

  /** The bytes that these take in the page. */
  static long size(List<DataBlock> blocks) {
    return blocks.stream().mapToLong(block -> block.markup.length()).sum();
  }

  String markup() {
    return markup;
  }
}
