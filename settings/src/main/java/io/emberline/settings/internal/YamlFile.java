package io.emberline.settings.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads {@code openlineage.yml}, keeping each scalar as written, so that 007 stays 007. */
final class YamlFile {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);
  private static final int MAX_DEPTH = 32;

  private YamlFile() {}

  /** Returns the file's settings, or warns and returns none. */
  static Map<?, ?> read(Path file) {
    try {
      Node root = parse(decode(Files.readAllBytes(file)));
      Object settings = root == null ? null : plain(root, 0);
      if (settings instanceof Map) {
        return (Map<?, ?>) settings;
      }
      if (root != null && settings != null) {
        ignore(file, line(root.getStartMark()) + "expected 'key: value'");
      }
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a password.
      String problem = String.valueOf(e.getProblem()).replaceAll("(alias|handle|tag) .*", "$1");
      String begun = e.getContextMark() == null ? "" : line(e.getContextMark()) + e.getContext();
      ignore(file, line(e.getProblemMark()) + problem + (begun.isEmpty() ? "" : "; " + begun));
    } catch (IOException | YAMLException e) {
      ignore(file, e.toString());
    }
    return Map.of();
  }

  private static @Nullable Node parse(String text) {
    LoaderOptions options = new LoaderOptions();
    ParserImpl parser = new ParserImpl(new StreamReader(new StringReader(text)), options);
    Composer documents = new Composer(parser, new Resolver(), options);
    return documents.checkNode() ? documents.getNode() : null;
  }

  private static String decode(byte[] bytes) {
    // FE FF and FF FE, the byte-order marks of UTF-16, never occur in UTF-8.
    boolean wide = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
    String text = new String(bytes, wide ? UTF_16 : UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private static @Nullable Object plain(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw new YAMLException(line(node.getStartMark()) + "an anchor contains itself");
    }
    if (node instanceof ScalarNode) {
      return Tag.NULL.equals(node.getTag()) ? null : ((ScalarNode) node).getValue();
    }
    if (node instanceof SequenceNode) {
      List<@Nullable Object> items = new ArrayList<>();
      ((SequenceNode) node).getValue().forEach(item -> items.add(plain(item, depth + 1)));
      return items;
    }
    Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
    for (NodeTuple field : ((MappingNode) node).getValue()) {
      Object value = plain(field.getValueNode(), depth + 1);
      if (Tag.MERGE.equals(field.getKeyNode().getTag())) {
        inherit(value, fields);
      } else {
        fields.put(String.valueOf(plain(field.getKeyNode(), depth + 1)), value);
      }
    }
    return fields;
  }

  private static void inherit(@Nullable Object from, Map<Object, @Nullable Object> fields) {
    if (from instanceof Map) {
      ((Map<?, ?>) from).forEach(fields::putIfAbsent);
    } else if (from instanceof List) {
      ((List<?>) from).forEach(each -> inherit(each, fields));
    }
  }

  private static String line(@Nullable Mark mark) {
    return mark == null ? "" : "line " + (mark.getLine() + 1) + ": ";
  }

  private static void ignore(Path file, String reason) {
    LOG.warn("Ignoring the settings in {}: {}", file, reason);
  }
}
