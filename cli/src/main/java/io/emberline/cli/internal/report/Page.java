package io.emberline.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.Writer;
import java.util.Base64;
import java.util.List;

/** Joins the markup, the style, the scripts and the data into one file that loads nothing else. */
final class Page {
  private static final List<String> SCRIPTS =
      List.of(
          "dom.js",
          "model.js",
          "viewport.js",
          "graph.js",
          "inspector.js",
          "timeline.js",
          "iceberg.js",
          "run.js",
          "lists.js",
          "main.js");
  private static final String DATA = "<!--data-->";

  private Page() {}

  static void write(PageData data, Writer out) throws IOException {
    String style = resource("page.css");
    StringBuilder script = new StringBuilder("'use strict';\n");
    for (String name : SCRIPTS) {
      script.append(resource(name));
    }
    // Should text from an event ever be taken for markup, the browser still runs none of it.
    String policy =
        "default-src 'none'; img-src data:; style-src "
            + hash(style)
            + "; script-src "
            + hash(script.toString());
    String page =
        resource("page.html")
            .replace("{{policy}}", policy)
            .replace("<!--style-->", "<style>" + style + "</style>")
            .replace("<!--script-->", "<script>" + script + "</script>");
    int split = page.indexOf(DATA);
    out.write(page, 0, split);
    writeData("index", data.index(), out);
    int number = 0;
    for (JsonNode chunk : data.chunks()) {
      writeData("chunk-" + number++, chunk, out);
    }
    out.write(page.substring(split + DATA.length()));
  }

  private static void writeData(String id, JsonNode json, Writer out) throws IOException {
    out.write("<script type=\"application/json\" id=\"" + id + "\">");
    out.write(json.toString().replace("<", "\\u003c"));
    out.write("</script>\n");
  }

  /** Browsers hash a script after turning its line ends into line feeds. */
  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Page.class, name), UTF_8).replace("\r\n", "\n");
  }

  private static String hash(String source) {
    byte[] digest = Hashing.sha256().hashString(source, UTF_8).asBytes();
    return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
  }
}
