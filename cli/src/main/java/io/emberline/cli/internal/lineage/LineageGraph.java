package io.emberline.cli.internal.lineage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.emberline.cli.internal.flows.NamePattern;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.DatasetName;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.RunRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Which datasets and columns are made from which, by their folded names. Edges come from single
 * runs, so two runs that share a job's name do not mix their inputs and outputs.
 */
public final class LineageGraph implements Consumer<RunRecord> {
  private final Map<DatasetName, Known> datasets = new LinkedHashMap<>();
  private final Map<List<DatasetName>, Link> edges = new LinkedHashMap<>();
  private final Set<Link> columnEdges = new LinkedHashSet<>();
  private final Map<DatasetName, ColumnLineage> lastLineage = new HashMap<>();
  private final Map<DatasetName, DatasetName> folded = new HashMap<>();
  private final Multiset<String> shortNames = HashMultiset.create();

  private static final class Known {
    final Set<String> names = new LinkedHashSet<>();
    final Set<String> columns = new LinkedHashSet<>();
    String shortName = "";
    List<SchemaField> lastSchema = List.of();
    List<DatasetName> lastLinks = List.of();
  }

  public static LineageGraph of(Iterable<RunRecord> runs) {
    LineageGraph graph = new LineageGraph();
    runs.forEach(graph);
    return graph;
  }

  /** Adds a run, which must have kept its column lineage. A failed one shows what it would do. */
  @Override
  public void accept(RunRecord run) {
    run.inputs().forEach(this::learn);
    for (DatasetUse output : run.outputs()) {
      learn(output);
      DatasetName to = output.stableName();
      for (DatasetUse input : run.inputs()) {
        DatasetName from = input.stableName();
        Link edge = Link.of(Spot.of(from), Spot.of(to), "", true, Set.of(run.applicationName()));
        edges.merge(List.of(from, to), edge, LineageGraph::merged);
      }
      ColumnLineage lineage = output.columnLineage();
      if (!lineage.equals(lastLineage.put(to, lineage))) {
        lineage.columns().forEach(column -> learn(column.sources(), to, column.name()));
        learn(lineage.dataset(), to, "");
      }
    }
  }

  private void learn(DatasetUse use) {
    Known known = datasets.computeIfAbsent(use.stableName(), name -> new Known());
    if (known.names.isEmpty()
        || (!use.symlinks().isEmpty() && !use.symlinks().equals(known.lastLinks))) {
      known.names.addAll(NamePattern.namesOf(use));
      known.lastLinks = use.symlinks();
      shortNames.remove(known.shortName);
      known.shortName = use.shortName();
      shortNames.add(known.shortName);
    }
    if (!use.columns().equals(known.lastSchema)) {
      known.lastSchema = use.columns();
      use.columns().forEach(column -> known.columns.add(column.name()));
    }
  }

  private void learn(List<ColumnSource> sources, DatasetName to, String toColumn) {
    for (ColumnSource source : sources) {
      DatasetName from = folded.computeIfAbsent(source.dataset(), StableNames::folded);
      String how = source.subtype().toLowerCase(Locale.ROOT).replace('_', ' ');
      boolean direct = !toColumn.isEmpty() && source.kind().isDirect();
      columnEdges.add(
          Link.of(Spot.of(from, source.field()), Spot.of(to, toColumn), how, direct, Set.of()));
      addColumn(from, source.field());
      addColumn(to, toColumn);
    }
  }

  private void addColumn(DatasetName dataset, String column) {
    Known known = datasets.get(dataset);
    if (known != null && !column.isEmpty()) {
      known.columns.add(column);
    }
  }

  private static Link merged(Link old, Link added) {
    Set<String> applications = new TreeSet<>(Sets.union(old.applications(), added.applications()));
    return Link.of(old.from(), old.to(), "", true, applications);
  }

  public Set<DatasetName> datasets() {
    return datasets.keySet();
  }

  /** An edge may lead from a dataset to itself, as that of a MERGE does. */
  public Collection<Link> edges() {
    return edges.values();
  }

  Collection<Link> columnEdges() {
    return columnEdges;
  }

  /** The table's name or the end of the path, unless another dataset has the same. */
  public String label(DatasetName dataset) {
    Known known = datasets.get(dataset);
    return known != null && shortNames.count(known.shortName) == 1
        ? known.shortName
        : dataset.location();
  }

  /** Every column that the dataset has had. */
  public Set<String> columns(DatasetName dataset) {
    Known known = datasets.get(dataset);
    return known == null ? Set.of() : known.columns;
  }

  /** The names under which a user may ask for it. */
  Set<String> names(DatasetName dataset) {
    Known known = datasets.get(dataset);
    return known == null ? Set.of() : known.names;
  }
}
