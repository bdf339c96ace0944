package io.emberline.agent.internal.lineage.columns;

import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnLineage.Column;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values of one query and the steps between them. A value that is used twice is there once, and
 * a walk passes it at most once in each way, so no cost grows with the number of paths.
 */
public final class FlowGraph {
  private static final int MAX_STEPS = 20_000_000;
  private static final int MAX_SOURCES = 200_000;

  /** A value is kept until the end, so it counts for more than a visit. */
  private static final int STEPS_PER_VALUE = 10;

  private final Flow steering = new Flow(Kind.IDENTITY, false);
  private final Flow constant = new Flow(Kind.IDENTITY, false);
  private final ArrayDeque<Visit> visits = new ArrayDeque<>();
  private long steps;
  private long sourceCount;
  private int walk;

  /** Returns the value that no column has a part in. Add no input to it. */
  public Flow constant() {
    return constant;
  }

  /** Returns a new value, to which the caller adds inputs. */
  public Flow step(Kind kind, boolean masking) {
    spend(STEPS_PER_VALUE);
    return new Flow(kind, masking);
  }

  public Flow step(Kind kind) {
    return step(kind, false);
  }

  /** Returns the column of this name in each of the datasets. */
  public Flow stored(List<DatasetName> datasets, String field) {
    Flow column = step(Kind.IDENTITY);
    column.datasets = datasets;
    column.field = field;
    return column;
  }

  /** Returns a value whose sources an earlier trace has found. */
  Flow traced(List<ColumnSource> sources) {
    Flow all = step(Kind.IDENTITY);
    for (ColumnSource source : sources) {
      Flow one = step(source.kind(), source.masking());
      one.datasets = List.of(source.dataset());
      one.field = source.field();
      one.description = source.description();
      all.from(one);
    }
    return all;
  }

  /** Returns a new value whose inputs decide which rows the query gives, or their order. */
  public Flow steering(Kind kind) {
    Flow step = step(kind);
    steering.from(step);
    return step;
  }

  void spend(int count) {
    steps += count;
    if (steps > MAX_STEPS) {
      throw new Untraceable("the query takes more than " + MAX_STEPS + " steps to trace");
    }
  }

  /** Follows each of the values back to stored columns. The graph must be complete. */
  public ColumnLineage lineage(List<String> names, List<Flow> values, ColumnOptions options) {
    List<Column> columns = new ArrayList<>(names.size());
    for (int i = 0; i < names.size(); i++) {
      Flow value = values.get(i);
      if (!options.datasetLineage) {
        value = step(Kind.IDENTITY).from(value).from(steering);
      }
      columns.add(Column.of(names.get(i), sources(value)));
    }
    return ColumnLineage.of(columns, options.datasetLineage ? sources(steering) : List.of());
  }

  private List<ColumnSource> sources(Flow value) {
    if (value.sources == null) {
      value.sources = List.copyOf(walkFrom(value));
    }
    sourceCount += value.sources.size();
    if (sourceCount > MAX_SOURCES) {
      throw new Untraceable("the columns have more than " + MAX_SOURCES + " sources in all");
    }
    return value.sources;
  }

  private Set<ColumnSource> walkFrom(Flow start) {
    Set<ColumnSource> found = new LinkedHashSet<>(4);
    walk++;
    enter(start, Kind.IDENTITY, false, null);
    for (Visit visit = visits.poll(); visit != null; visit = visits.poll()) {
      Flow flow = visit.flow;
      spend(flow.inputCount() + flow.datasets.size());
      for (int i = 0; i < flow.datasets.size(); i++) {
        found.add(
            ColumnSource.of(
                flow.datasets.get(i), flow.field, visit.kind, visit.masking, visit.description));
      }
      for (int i = 0; i < flow.inputCount(); i++) {
        enter(flow.input(i), visit.kind, visit.masking, visit.description);
      }
    }
    return found;
  }

  @SuppressWarnings("EnumOrdinal") // as an EnumSet does, without the allocation
  private void enter(Flow flow, Kind outer, boolean masked, @Nullable String description) {
    Kind kind = combine(outer, flow.kind);
    boolean masking = masked || flow.masking;
    int way = 1 << (kind.ordinal() * 2 + (masking ? 1 : 0));
    if (flow.walk != walk) {
      flow.walk = walk;
      flow.waysSeen = 0;
    }
    if ((flow.waysSeen & way) == 0) {
      flow.waysSeen |= way;
      visits.add(
          new Visit(flow, kind, masking, description != null ? description : flow.description));
    }
  }

  /** The indirect step nearest the output names a path; without one, its strongest step does. */
  private static Kind combine(Kind outer, Kind inner) {
    if (inner == Kind.IDENTITY || !outer.isDirect()) {
      return outer;
    }
    return inner == Kind.TRANSFORMATION && outer == Kind.AGGREGATION ? outer : inner;
  }

  /** A value, and how it reaches the output that is being followed. */
  private static final class Visit {
    final Flow flow;
    final Kind kind;
    final boolean masking;
    final @Nullable String description;

    Visit(Flow flow, Kind kind, boolean masking, @Nullable String description) {
      this.flow = flow;
      this.kind = kind;
      this.masking = masking;
      this.description = description;
    }
  }
}
