package io.emberline.cli.internal.lineage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** All that lies upstream, or downstream, of a dataset or a column. */
final class Reach {
  private final Direction direction;

  /** The links onward from each spot that was reached, the nearest spots first. */
  private final Map<Spot, List<Link>> onward = new LinkedHashMap<>();

  /** The link by which each spot is nearest to the start. */
  private final Map<Spot, Link> firstWay = new HashMap<>();

  private final Map<Spot, Integer> depths = new HashMap<>();

  Reach(LineageGraph graph, Spot start, Direction direction, int mostSteps) {
    this.direction = direction;
    Neighbours neighbours = new Neighbours(graph, direction);
    Deque<Spot> waiting = new ArrayDeque<>(List.of(start));
    depths.put(start, 0);
    while (!waiting.isEmpty() && depth(waiting.getFirst()) < mostSteps) {
      Spot spot = waiting.removeFirst();
      List<Link> links = neighbours.of(spot);
      onward.put(spot, links);
      for (Link link : links) {
        if (depths.putIfAbsent(far(link), depth(spot) + 1) == null) {
          firstWay.put(far(link), link);
          waiting.add(far(link));
        }
      }
    }
  }

  Direction direction() {
    return direction;
  }

  /** The end of a link that is further from the start. */
  Spot far(Link link) {
    return direction.far(link);
  }

  List<Link> from(Spot spot) {
    return onward.getOrDefault(spot, List.of());
  }

  List<Link> links() {
    return onward.values().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  boolean isFirstWay(Link link) {
    return link.equals(firstWay.get(far(link)));
  }

  int depth(Spot spot) {
    return depths.getOrDefault(spot, 0);
  }
}
