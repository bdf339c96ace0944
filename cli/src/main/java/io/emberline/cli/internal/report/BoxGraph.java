package io.emberline.cli.internal.report;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.graph.ElementOrder;
import com.google.common.graph.Graph;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import io.emberline.cli.internal.lineage.LineageGraph;
import io.emberline.cli.internal.lineage.Link;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.RunRecord;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What the graph shows: datasets, and the jobs that only read. A job that writes is named in the
 * box of its dataset, which keeps the picture half as wide.
 */
final class BoxGraph {
  private BoxGraph() {}

  static Graph<GraphBox> of(List<RunRecord> runs, LineageGraph lineage, IndexRows rows) {
    MutableGraph<GraphBox> graph =
        GraphBuilder.directed().incidentEdgeOrder(ElementOrder.stable()).build();
    Function<DatasetName, GraphBox> boxOf =
        name -> GraphBox.ofDataset(rows.datasets.of(name), lineage.label(name));
    Multiset<String> titles = HashMultiset.create();
    for (DatasetName dataset : rows.datasets.values()) {
      graph.addNode(boxOf.apply(dataset));
      titles.add(lineage.label(dataset));
    }
    for (Link edge : lineage.edges()) {
      if (!edge.from().equals(edge.to())) {
        graph.putEdge(boxOf.apply(edge.from().dataset()), boxOf.apply(edge.to().dataset()));
      }
    }
    for (RecurringJob reader : readers(runs)) {
      int namesakes = titles.add(reader.title(), 1);
      String title = reader.title() + (namesakes == 0 ? "" : " (" + (namesakes + 1) + ")");
      GraphBox box = GraphBox.ofJob(rows.jobs.of(reader), title);
      reader.datasets().stream()
          .sorted(Comparator.comparing(DatasetName::location))
          .forEach(dataset -> graph.putEdge(boxOf.apply(dataset), box));
    }
    return graph;
  }

  /**
   * The latest job for each set of datasets that an application only reads. Such a job is named
   * after its line, so each edit of the program would otherwise add a box.
   */
  private static Iterable<RecurringJob> readers(List<RunRecord> runs) {
    Map<List<Object>, RecurringJob> latest = new LinkedHashMap<>();
    for (RunRecord run : runs) {
      if (run.outputs().isEmpty() && !run.inputs().isEmpty()) {
        RecurringJob job = RecurringJob.of(run);
        latest.put(List.of(job.application(), job.datasets()), job);
      }
    }
    return latest.values();
  }
}
