package io.emberline.cli.internal.lineage;

import io.emberline.facets.DatasetName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that lies upstream, or downstream, of a dataset or a column. */
final class Reach {
  enum Direction {
    UPSTREAM,
    DOWNSTREAM
  }

  private final Direction direction;
  private final Map<DatasetName, List<DatasetEdge>> datasetEdges;
  private final Map<DatasetName, List<ColumnEdge>> columnEdges;

  /** The links onward from each spot that was reached, the nearest spots first. */
  private final Map<Spot, List<Link>> onward = new LinkedHashMap<>();

  /** The link by which each spot is nearest to the start. */
  private final Map<Spot, Link> firstWay = new HashMap<>();

  private final Map<Spot, Integer> depths = new HashMap<>();

  Reach(LineageGraph graph, Spot start, Direction direction, int mostSteps) {
    this.direction = direction;
    boolean up = direction == Direction.UPSTREAM;
    datasetEdges =
        graph.edges().stream().collect(Collectors.groupingBy(edge -> up ? edge.to() : edge.from()));
    columnEdges =
        graph.columnEdges().stream()
            .collect(Collectors.groupingBy(edge -> up ? edge.to() : edge.from()));
    Deque<Spot> waiting = new ArrayDeque<>(List.of(start));
    depths.put(start, 0);
    while (!waiting.isEmpty() && depth(waiting.getFirst()) < mostSteps) {
      Spot spot = waiting.removeFirst();
      List<Link> links = spot.column().isEmpty() ? datasetLinks(spot) : columnLinks(spot);
      links.removeIf(link -> link.from().equals(link.to()));
      links.sort(
          Comparator.comparing((Link link) -> !link.direct())
              .thenComparing(link -> far(link).label(graph)));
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
    return direction == Direction.UPSTREAM ? link.from() : link.to();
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

  private List<Link> datasetLinks(Spot spot) {
    List<Link> links = new ArrayList<>();
    for (DatasetEdge edge : datasetEdges.getOrDefault(spot.dataset(), List.of())) {
      links.add(
          Link.of(Spot.of(edge.from(), ""), Spot.of(edge.to(), ""), "", true, edge.applications()));
    }
    return links;
  }

  /** A filter or a join bears on a whole dataset, and so on all that is made from it. */
  private List<Link> columnLinks(Spot spot) {
    Map<Spot, Link> links = new LinkedHashMap<>();
    for (ColumnEdge edge : columnEdges.getOrDefault(spot.dataset(), List.of())) {
      Spot from = Spot.of(edge.from(), edge.fromColumn());
      Spot to = Spot.of(edge.to(), edge.toColumn());
      if (direction == Direction.UPSTREAM && edge.toColumn().isEmpty()) {
        to = spot;
      }
      if (isPartOf(spot, direction == Direction.UPSTREAM ? to : from)) {
        Link link =
            direction == Direction.UPSTREAM
                ? Link.of(from, spot, edge.how(), edge.direct(), Set.of())
                : Link.of(spot, to, edge.how(), edge.direct(), Set.of());
        links.merge(far(link), link, Reach::both);
      }
    }
    return new ArrayList<>(links.values());
  }

  /** A struct and a field in it share their lineage. */
  private static boolean isPartOf(Spot one, Spot other) {
    return (one.column() + ".").startsWith(other.column() + ".")
        || other.column().startsWith(one.column() + ".");
  }

  private static Link both(Link one, Link other) {
    String how =
        Stream.of(one.how(), other.how())
            .flatMap(words -> Arrays.stream(words.split(", ", -1)))
            .filter(word -> !word.isEmpty())
            .distinct()
            .collect(Collectors.joining(", "));
    return Link.of(one.from(), one.to(), how, one.direct() || other.direct(), Set.of());
  }
}
