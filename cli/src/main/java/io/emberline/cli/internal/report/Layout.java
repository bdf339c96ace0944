package io.emberline.cli.internal.report;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkBendPoint;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Places a graph from left to right with the Eclipse Layout Kernel, so the page need not. */
final class Layout {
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

  private final Graph graph;
  private final ElkNode root;
  private final List<ElkNode> boxes = new ArrayList<>();
  private final Map<Edge, ElkEdge> lines = new LinkedHashMap<>();

  private Layout(Graph graph, Effort effort) {
    this.graph = graph;
    this.root = newRoot(effort);
    for (Node node : graph.nodes()) {
      ElkNode box = ElkGraphUtil.createNode(root);
      box.setDimensions(node.width(), Node.HEIGHT);
      boxes.add(box);
    }
    for (Edge edge : graph.edges()) {
      ElkEdge line =
          ElkGraphUtil.createSimpleEdge(boxes.get(edge.from.index), boxes.get(edge.to.index));
      // An edge without counts gets an empty label, which keeps it long enough to be seen.
      ElkLabel label = ElkGraphUtil.createLabel("counts", line);
      label.setDimensions(Math.max(edge.labelWidth(), 20), Edge.LABEL_HEIGHT);
      label.setProperty(LayeredOptions.EDGE_LABELS_INLINE, true);
      lines.put(edge, line);
    }
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());
  }

  /** Returns false, and leaves the graph as it is, if it is too large or too tangled. */
  static boolean arrange(Graph graph) {
    if (graph.nodes().size() + graph.edges().size() > MOST_ELEMENTS) {
      return false;
    }
    Optional<Layout> quick = attempt(graph, Effort.QUICK);
    quick
        .filter(layout -> layout.horizontalLength() < LONGEST_FOR_CARE)
        .flatMap(layout -> attempt(graph, Effort.CAREFUL))
        .or(() -> quick)
        .ifPresent(Layout::copyToGraph);
    return quick.isPresent();
  }

  /** The kernel cannot be stopped, so one that takes too long is left to a daemon thread. */
  private static Optional<Layout> attempt(Graph graph, Effort effort) {
    FutureTask<Layout> task = new FutureTask<>(() -> new Layout(graph, effort));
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
    root.setProperty(LayeredOptions.SPACING_NODE_NODE, 22.0);
    root.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 14.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 12.0);
    root.setProperty(LayeredOptions.SPACING_EDGE_EDGE_BETWEEN_LAYERS, 6.0);
    root.setProperty(LayeredOptions.SPACING_COMPONENT_COMPONENT, 30.0);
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
    return lines.values().stream()
        .flatMap(line -> line.getSections().stream())
        .mapToDouble(section -> Math.abs(section.getEndX() - section.getStartX()))
        .sum();
  }

  private void copyToGraph() {
    for (Node node : graph.nodes()) {
      node.x = boxes.get(node.index).getX();
      node.y = boxes.get(node.index).getY();
    }
    lines.forEach(Layout::copyRoute);
    graph.width = root.getWidth();
    graph.height = root.getHeight();
  }

  private static void copyRoute(Edge edge, ElkEdge line) {
    for (ElkEdgeSection section : line.getSections()) {
      edge.route.addAll(List.of(section.getStartX(), section.getStartY()));
      for (ElkBendPoint bend : section.getBendPoints()) {
        edge.route.addAll(List.of(bend.getX(), bend.getY()));
      }
      edge.route.addAll(List.of(section.getEndX(), section.getEndY()));
    }
    for (ElkLabel label : line.getLabels()) {
      edge.labelX = label.getX() + label.getWidth() / 2;
      edge.labelY = label.getY() + label.getHeight() / 2;
    }
  }
}
