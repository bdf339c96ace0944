package io.emberline.cli.internal.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.graph.EndpointPair;
import com.google.common.graph.Graph;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.GreedySwitchType;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkBendPoint;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Places a graph from left to right with the Eclipse Layout Kernel, so the page need not. */
final class GraphLayout {
  /** Nodes plus edges. Past this, layout takes minutes and the picture tells nothing. */
  private static final int MOST_ELEMENTS = 3_000;

  /** Pixels of all edges together. The cost of care grows steeply with the columns they cross. */
  private static final int LONGEST_FOR_CARE = 300_000;

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** The kernel recurses along the longest chain. */
  private static final long STACK_BYTES = 256L << 20;

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  private enum Effort {
    QUICK,
    CAREFUL
  }

  private final ElkNode root;
  private final Map<GraphBox, ElkNode> boxes = new LinkedHashMap<>();
  private final Map<EndpointPair<GraphBox>, ElkEdge> arrows = new LinkedHashMap<>();

  private GraphLayout(Graph<GraphBox> graph, Effort effort) {
    root = newRoot(effort);
    for (EndpointPair<GraphBox> ends : graph.edges()) {
      arrows.put(ends, ElkGraphUtil.createSimpleEdge(node(ends.source()), node(ends.target())));
    }
    graph.nodes().forEach(this::node);
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
  }

  /** The page's {@code Picture}; empty if the graph is too large or too tangled. */
  static Optional<ObjectNode> arrange(Graph<GraphBox> graph) {
    if (graph.nodes().size() + graph.edges().size() > MOST_ELEMENTS) {
      return Optional.empty();
    }
    Optional<GraphLayout> quick = attempt(graph, Effort.QUICK);
    return quick
        .filter(layout -> layout.horizontalLength() < LONGEST_FOR_CARE)
        .flatMap(layout -> attempt(graph, Effort.CAREFUL))
        .or(() -> quick)
        .map(GraphLayout::picture);
  }

  /** The kernel cannot be stopped, so one that takes too long is left to a daemon thread. */
  private static Optional<GraphLayout> attempt(Graph<GraphBox> graph, Effort effort) {
    FutureTask<GraphLayout> task = new FutureTask<>(() -> new GraphLayout(graph, effort));
    Thread thread = new Thread(null, task, "emberline-layout", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return Optional.ofNullable(Uninterruptibles.getUninterruptibly(task, PATIENCE));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      throw new IllegalStateException("cannot lay out the graph: " + e.getCause(), e);
    }
  }

  private static ElkNode newRoot(Effort effort) {
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    root.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.ORTHOGONAL);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE, 26.0);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 32.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 16.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 6.0);
    root.setProperty(LayeredOptions.SPACING_COMPONENT_COMPONENT, 30.0);
    root.setProperty(LayeredOptions.PADDING, new ElkPadding(20));
    root.setProperty(LayeredOptions.ASPECT_RATIO, 1.6);
    if (effort == Effort.QUICK) {
      root.setProperty(LayeredOptions.THOROUGHNESS, 1);
      root.setProperty(
          LayeredOptions.CROSSING_MINIMIZATION_GREEDY_SWITCH_TYPE, GreedySwitchType.OFF);
    } else {
      // Slower than the default, but its edges are far shorter.
      root.setProperty(
          LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    }
    return root;
  }

  private double horizontalLength() {
    return arrows.values().stream()
        .flatMap(arrow -> arrow.getSections().stream())
        .mapToDouble(section -> Math.abs(section.getEndX() - section.getStartX()))
        .sum();
  }

  private ElkNode node(GraphBox box) {
    return boxes.computeIfAbsent(
        box,
        added -> {
          ElkNode node = ElkGraphUtil.createNode(root);
          node.setDimensions(added.width(), added.height());
          return node;
        });
  }

  private ObjectNode picture() {
    ObjectNode picture = JsonNodeFactory.instance.objectNode();
    picture.put("width", Math.round(root.getWidth())).put("height", Math.round(root.getHeight()));
    Numbering<GraphBox> positions = new Numbering<>();
    ArrayNode placed = picture.putArray("boxes");
    boxes.forEach(
        (box, node) -> {
          ObjectNode json = placed.insertObject(positions.of(box));
          json.put(box.kind(), box.position()).put("title", box.title());
          json.put("x", Math.round(node.getX())).put("y", Math.round(node.getY()));
          json.put("width", box.width()).put("height", box.height());
        });
    ArrayNode routed = picture.putArray("arrows");
    arrows.forEach(
        (ends, edge) -> {
          ObjectNode json = routed.addObject();
          json.put("from", positions.of(ends.source())).put("to", positions.of(ends.target()));
          addRoute(edge, json.putArray("route"));
        });
    return picture;
  }

  private static void addRoute(ElkEdge edge, ArrayNode route) {
    for (ElkEdgeSection section : edge.getSections()) {
      route.add(Math.round(section.getStartX())).add(Math.round(section.getStartY()));
      for (ElkBendPoint bend : section.getBendPoints()) {
        route.add(Math.round(bend.getX())).add(Math.round(bend.getY()));
      }
      route.add(Math.round(section.getEndX())).add(Math.round(section.getEndY()));
    }
  }
}
