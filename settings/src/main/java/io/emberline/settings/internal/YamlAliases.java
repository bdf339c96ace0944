package io.emberline.settings.internal;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Bounds what the aliases of a YAML document stand for, without expanding them. SnakeYAML only
 * counts them, which stops a long plain file and lets a short one of nested aliases fill the heap.
 */
public final class YamlAliases {
  private static final long MAX_REPEATED_VALUES = 50_000;
  private static final int CHARACTERS_PER_VALUE = 100;
  private static final long BEING_MEASURED = -1;

  /** Names the line of the anchor at fault, and quotes nothing. */
  public static final class Excess extends YAMLException {
    private static final long serialVersionUID = 1;

    Excess(Mark anchor, String problem) {
      super("line " + (anchor.getLine() + 1) + ": " + problem);
    }
  }

  private final IdentityHashMap<Node, Long> sizes = new IdentityHashMap<>();
  private long repeated;

  private YamlAliases() {}

  /** Returns options for a document that {@link #check} sees before anything else reads it. */
  public static LoaderOptions uncounted() {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    return options;
  }

  /** Throws an {@link Excess} unless the document is safe to expand. */
  public static void check(Node document) {
    new YamlAliases().size(document);
  }

  private long size(Node node) {
    Long known = sizes.putIfAbsent(node, BEING_MEASURED);
    if (known != null) {
      return repeat(node, known);
    }
    long size = 1;
    if (node instanceof ScalarNode) {
      size += ((ScalarNode) node).getValue().length() / CHARACTERS_PER_VALUE;
    }
    for (Node child : children(node)) {
      size += size(child);
    }
    sizes.put(node, size);
    return size;
  }

  private long repeat(Node anchored, long size) {
    if (size == BEING_MEASURED) {
      throw new Excess(anchored.getStartMark(), "an anchor contains itself");
    }
    repeated += size;
    if (repeated > MAX_REPEATED_VALUES) {
      throw new Excess(
          anchored.getStartMark(),
          "aliases repeat more than " + MAX_REPEATED_VALUES + " values; nest them less deeply");
    }
    return size;
  }

  private static List<Node> children(Node node) {
    if (node instanceof SequenceNode) {
      return ((SequenceNode) node).getValue();
    }
    List<Node> children = new ArrayList<>();
    if (node instanceof MappingNode) {
      for (NodeTuple entry : ((MappingNode) node).getValue()) {
        children.add(entry.getKeyNode());
        children.add(entry.getValueNode());
      }
    }
    return children;
  }
}
