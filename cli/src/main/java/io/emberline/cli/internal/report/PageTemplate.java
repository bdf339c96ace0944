package io.emberline.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.Writer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The page without its data: markup, style and scripts in one text that loads nothing else. The
 * scripts stay the modules that they are, and an import map holds their source.
 */
final class PageTemplate {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";
  private static final List<String> STYLES =
      List.of(
          UPLOT + "dist/uPlot.min.css",
          "style/theme.css",
          "style/page.css",
          "style/widgets.css",
          "style/attention.css",
          "style/charts.css",
          "style/lineage.css");

  /** As under "imports" in package.json, where the type checker looks it up. */
  private static final String OWN_MODULES = "#page/";

  private static final String MAIN = OWN_MODULES + "main.js";
  private static final Pattern IMPORT = Pattern.compile("(?m) from '([^']+)';$");
  private static final String DATA = "<!--data-->";

  private final String text;

  PageTemplate() throws IOException {
    StringBuilder style = new StringBuilder();
    for (String name : STYLES) {
      style.append(resource(name));
    }
    ObjectNode map = JsonNodeFactory.instance.objectNode();
    addModule(MAIN, map.putObject("imports"));
    String start = "import '" + MAIN + "';";
    // Should text from an event ever be taken for markup, the browser refuses it.
    String policy =
        String.join(
            "; ",
            "default-src 'none'",
            "img-src data:",
            "style-src " + hash(style.toString()),
            "script-src data: " + hash(map.toString()) + " " + hash(start),
            "require-trusted-types-for 'script'");
    String scripts =
        ("<script type=\"importmap\">" + map + "</script>\n")
            + ("<script type=\"module\">" + start + "</script>");
    text =
        resource("page.html")
            .replace("{{policy}}", policy)
            .replace("{{licence}}", resource(UPLOT + "LICENSE"))
            .replace("<!--style-->", "<style>" + style + "</style>")
            .replace("<!--script-->", scripts);
  }

  /** In bytes. */
  long size() {
    return Utf8.encodedLength(text);
  }

  void write(List<DataBlock> blocks, Writer out) throws IOException {
    int split = text.indexOf(DATA);
    out.write(text, 0, split);
    for (DataBlock block : blocks) {
      out.write(block.markup());
    }
    out.write(text.substring(split + DATA.length()));
  }

  /** Adds a module, and all that it imports. */
  private static void addModule(String name, ObjectNode imports) throws IOException {
    if (imports.has(name)) {
      return;
    }
    String source =
        resource(
            name.equals("uplot")
                ? UPLOT + "dist/uPlot.esm.js"
                : name.substring(OWN_MODULES.length()));
    String named = source + "\n//# sourceURL=" + name.replace("#", "");
    imports.put(name, "data:text/javascript;base64," + base64(named.getBytes(UTF_8)));
    for (Matcher imported = IMPORT.matcher(source); imported.find(); ) {
      addModule(imported.group(1), imports);
    }
  }

  /** Browsers hash a style after turning its line ends into line feeds. */
  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(PageTemplate.class, name), UTF_8)
        .replace("\r\n", "\n");
  }

  private static String hash(String source) {
    return "'sha256-" + base64(Hashing.sha256().hashString(source, UTF_8).asBytes()) + "'";
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
