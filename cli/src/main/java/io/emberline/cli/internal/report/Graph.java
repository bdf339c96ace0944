package io.emberline.cli.internal.report;

import io.emberline.runs.internal.model.DatasetUse;
import io.emberline.runs.internal.model.Name;
import io.emberline.runs.internal.model.RunRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The datasets and jobs of some runs. Its size does not grow with how often a job ran. */
final class Graph {
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Name, Node.Dataset> datasets = new HashMap<>();
  private final Map<Name, Node.Job> jobs = new HashMap<>();
  private final Map<List<Node>, Edge> edges = new LinkedHashMap<>();

  /** Both stay 0 unless the graph is laid out. */
  double width;

  double height;

  /** The runs are in order of ending. */
  Graph(List<RunRecord> runs) {
    for (RunRecord run : runs) {
      if (!run.inputs().isEmpty() || !run.outputs().isEmpty()) {
        add(run);
      }
    }
  }

  List<Node> nodes() {
    return nodes;
  }

  Collection<Edge> edges() {
    return edges.values();
  }

  int datasetCount() {
    return datasets.size();
  }

  /** The index of the run's job, or -1 if that touched no dataset. */
  int indexOfJob(RunRecord run) {
    Node job = jobs.get(run.job());
    return job == null ? -1 : job.index;
  }

  Node.Dataset dataset(DatasetUse use) {
    return datasets.computeIfAbsent(use.name(), name -> keep(new Node.Dataset(nodes.size(), name)));
  }

  private void add(RunRecord run) {
    Node.Job job = jobs.computeIfAbsent(run.job(), name -> keep(new Node.Job(nodes.size(), name)));
    job.add(run);
    for (DatasetUse input : run.inputs()) {
      dataset(input).describe(input);
      edge(dataset(input), job).add(input.volume());
    }
    for (DatasetUse output : run.outputs()) {
      Node.Dataset dataset = dataset(output);
      Edge edge = edge(job, dataset);
      if (run.hasCommitted()) {
        edge.add(output.volume());
      }
      if (run.hasCommitted() || dataset.columns.isEmpty()) {
        dataset.describe(output);
      }
    }
  }

  private <T extends Node> T keep(T node) {
    nodes.add(node);
    return node;
  }

  private Edge edge(Node from, Node to) {
    return edges.computeIfAbsent(List.of(from, to), ends -> new Edge(from, to));
  }
}
