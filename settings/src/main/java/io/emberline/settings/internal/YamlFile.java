package io.emberline.settings.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads {@code openlineage.yml}, keeping each scalar as written, so that 007 stays 007. */
final class YamlFile {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);

  /** More than SnakeYAML accepts, so that it refuses a longer file and none is read in part. */
  private static final int MAX_BYTES = 16 << 20;

  /** Knows nulls and merges, but no numbers, dates or booleans. */
  private static final class TextResolver extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }

  private YamlFile() {}

  /** Returns the file's settings, or warns and returns none but a transformer's place. */
  static Tree read(Path file) {
    String reason;
    byte[] bytes = {};
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES);
      Object root = firstDocument(bytes);
      Tree tree = new Tree();
      if (root == null || root instanceof Map) {
        tree.put("", root);
        return tree;
      }
      reason = "expected lines of 'key: value'";
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a password.
      String problem = String.valueOf(e.getProblem()).replaceAll("(alias|handle|tag):? .*", "$1");
      String begun = e.getContextMark() == null ? "" : line(e.getContextMark()) + e.getContext();
      reason = line(e.getProblemMark()) + problem + (begun.isEmpty() ? "" : "; " + begun);
    } catch (YamlAliases.Excess e) {
      reason = e.getMessage();
    } catch (IOException | YAMLException e) {
      boolean undecodable = e.getCause() instanceof CharacterCodingException;
      reason = undecodable ? "save it as UTF-8, or UTF-16 with a byte-order mark" : e.toString();
    } catch (IllegalArgumentException | ClassCastException e) { // its message may quote a value
      reason = "it is nested too deeply, or a value does not fit its tag";
    }
    LOG.warn("Ignoring the settings in {}: {}", file, reason);
    Tree none = new Tree();
    if (namesTransformer(bytes)) {
      // A transform without its class withholds the events, which the console would print as is.
      none.put("transport.type", "transform");
    }
    return none;
  }

  private static @Nullable Object firstDocument(byte[] bytes) {
    Iterator<Node> nodes =
        yaml().composeAll(new UnicodeReader(new ByteArrayInputStream(bytes))).iterator();
    if (!nodes.hasNext()) {
      return null;
    }
    YamlAliases.check(nodes.next());
    return yaml().loadAll(new ByteArrayInputStream(bytes)).iterator().next();
  }

  /** Reads any encoding in which ASCII is itself, with or without zeros between. */
  private static boolean namesTransformer(byte[] bytes) {
    return Tree.fold(new String(bytes, ISO_8859_1).replace("\0", ""))
        .lines()
        .anyMatch(line -> line.split("(^|\\s)#", 2)[0].contains("transformerclass"));
  }

  private static Yaml yaml() {
    LoaderOptions loading = YamlAliases.uncounted();
    DumperOptions dumping = new DumperOptions();
    return new Yaml(
        new SafeConstructor(loading),
        new Representer(dumping),
        dumping,
        loading,
        new TextResolver());
  }

  private static String line(@Nullable Mark mark) {
    return mark == null ? "" : "line " + (mark.getLine() + 1) + ": ";
  }
}
