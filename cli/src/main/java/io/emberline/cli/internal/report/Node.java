package io.emberline.cli.internal.report;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.emberline.runs.internal.model.Column;
import io.emberline.runs.internal.model.DatasetUse;
import io.emberline.runs.internal.model.Name;
import io.emberline.runs.internal.model.RunRecord;
import io.emberline.runs.internal.model.Status;
import io.emberline.runs.internal.model.Total;
import io.emberline.runs.internal.text.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A box in the lineage graph: a dataset, or a job with all of its runs. */
abstract class Node {
  static final int HEIGHT = 46;
  private static final int MIN_WIDTH = 96;
  private static final int MAX_WIDTH = 184;

  final int index;
  final Name name;

  /** The top left corner, once laid out. */
  double x;

  double y;

  Node(int index, Name name) {
    this.index = index;
    this.name = name;
  }

  abstract String title();

  abstract String subtitle();

  /** An estimate, as the font is the reader's; the page shortens what does not fit. */
  int width() {
    double text = Math.max(title().length() * 7.6, Math.min(subtitle().length(), 22) * 5.8);
    return (int) Math.max(MIN_WIDTH, Math.min(MAX_WIDTH, text + 24));
  }

  static final class Dataset extends Node {
    @Nullable String table;
    @Nullable String columnLineage;
    List<Column> columns = List.of();

    Dataset(int index, Name name) {
      super(index, name);
    }

    /** Uses come in order of time, so the latest description stays. */
    void describe(DatasetUse use) {
      table = use.table().orElse(table);
      columnLineage = use.facets().getOrDefault("columnLineage", columnLineage);
      columns = use.columns().isEmpty() ? columns : use.columns();
    }

    @Override
    String title() {
      return table != null ? table : lastPart();
    }

    @Override
    String subtitle() {
      String location = name.location();
      int end = location.lastIndexOf("/" + lastPart());
      return table != null || end <= 0 ? location : location.substring(0, end);
    }

    private String lastPart() {
      String last = Iterables.getLast(Splitter.on('/').omitEmptyStrings().split(name.name()), "");
      return last == null || last.isEmpty() ? name.location() : last;
    }
  }

  static final class Job extends Node {
    final Total millis = new Total();
    String action = "";
    Status latest = Status.UNFINISHED;
    int runs;
    int failures;
    int findings;

    Job(int index, Name name) {
      super(index, name);
    }

    void add(RunRecord run) {
      action = run.action();
      latest = run.status();
      runs++;
      failures += run.status().isBad() ? 1 : 0;
      findings += run.findings().size();
      millis.add(run.millis());
    }

    /** Spark's job names go on to name the output, which the graph shows anyway. */
    @Override
    String title() {
      if (action.equals(name.name())) {
        return action;
      }
      return action
          .replaceFirst("(?s)\\..*", "")
          .replaceAll("^execute_|^atomic_|_command$|_exec(_v1)?$|_into_hadoop_fs_relation", "")
          .replace("adaptive_spark_plan", "query")
          .replace('_', ' ');
    }

    @Override
    String subtitle() {
      String time = millis.isMeasured() ? millis.format(Units::duration) : "";
      if (runs == 1) {
        return latest == Status.COMPLETE ? time : (latest + " " + time).strip();
      }
      String count = Units.count(runs, "run");
      return failures > 0 ? count + ", " + failures + " failed" : (count + " " + time).strip();
    }
  }
}
