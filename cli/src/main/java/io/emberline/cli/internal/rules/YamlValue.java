package io.emberline.cli.internal.rules;

import com.google.common.collect.Lists;
import io.emberline.cli.internal.exit.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a rules file. It knows its line and its key, so that a mistake can be placed. */
final class YamlValue {
  private final Path file;
  private final String key;
  private final Node node;

  YamlValue(Path file, String key, Node node) {
    this.file = file;
    this.key = key;
    this.node = node;
  }

  Failure mistake(String problem) {
    return new Failure(file + ", line " + (node.getStartMark().getLine() + 1) + ": " + problem);
  }

  /** Says that the value is not of the form that its key needs. */
  Failure isNot(String form) {
    String given =
        node instanceof ScalarNode ? ", not '" + ((ScalarNode) node).getValue() + "'" : "";
    return mistake(key + " must be " + form + given);
  }

  String text(String form) {
    if (!(node instanceof ScalarNode) || ((ScalarNode) node).getValue().isBlank()) {
      throw isNot(form);
    }
    return ((ScalarNode) node).getValue().strip();
  }

  /** The items of a list. One value stands for a list of one, and none for an empty list. */
  List<YamlValue> items() {
    if (node instanceof SequenceNode) {
      return Lists.transform(
          ((SequenceNode) node).getValue(), item -> new YamlValue(file, key, item));
    }
    return isEmpty() ? List.of() : List.of(this);
  }

  /** The values of a mapping, by keys that the user chooses. */
  Map<String, YamlValue> entries(String form) {
    return entries(form, name -> name.text("a name"));
  }

  /** The values of a mapping, by known keys. Letter case, dashes and underscores do not matter. */
  Map<String, YamlValue> fields(List<String> known) {
    return entries("lines of 'key: value'", name -> name.choice("key", known));
  }

  private Map<String, YamlValue> entries(String form, Function<YamlValue, String> readKey) {
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    if (isEmpty()) {
      return entries;
    }
    if (!(node instanceof MappingNode)) {
      throw isNot(form);
    }
    List<YamlValue> merged = new ArrayList<>();
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      if (Tag.MERGE.equals(entry.getKeyNode().getTag())) {
        merged.addAll(new YamlValue(file, "<<", entry.getValueNode()).items());
        continue;
      }
      YamlValue written = new YamlValue(file, "a key", entry.getKeyNode());
      String name = readKey.apply(written);
      if (entries.put(name, new YamlValue(file, name, entry.getValueNode())) != null) {
        throw written.mistake(name + " is given twice");
      }
    }
    // As YAML has it: the mapping's own keys win, and then those of the earlier merge.
    merged.forEach(other -> other.entries(form, readKey).forEach(entries::putIfAbsent));
    return entries;
  }

  <E extends Enum<E>> E choice(String noun, Class<E> type) {
    List<String> names =
        Arrays.stream(type.getEnumConstants()).map(Enum::name).collect(Collectors.toList());
    return Enum.valueOf(type, choice(noun, names));
  }

  private String choice(String noun, List<String> known) {
    String given = text("one of " + String.join(", ", known));
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    String nearest =
        Collections.min(
            known, Comparator.comparing(name -> distance.apply(plain(name), plain(given))));
    if (!plain(nearest).equals(plain(given))) {
      throw mistake(
          "unknown "
              + noun
              + " '"
              + given
              + "'; the nearest is "
              + nearest
              + " (of "
              + String.join(", ", known)
              + ")");
    }
    return nearest;
  }

  private boolean isEmpty() {
    return Tag.NULL.equals(node.getTag());
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }
}
