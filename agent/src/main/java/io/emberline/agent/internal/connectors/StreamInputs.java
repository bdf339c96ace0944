package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.spark.Plans;
import io.emberline.facets.Dataset;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** The sources of a streaming query, by which the leaves of its micro-batches are recognised. */
public final class StreamInputs {
  private final Map<Long, V2Table> tablesByColumn = new HashMap<>();
  private final Map<String, Dataset> folders = new HashMap<>();
  private boolean hasUnnamed;

  public void add(LogicalPlan leaf, Source source) {
    hasUnnamed |= source.isUnnamed();
    V2Table table = V2Table.in(leaf);
    if (table != null) {
      Plans.output(leaf).forEach(column -> tablesByColumn.put(column.exprId().id(), table));
    }
  }

  public void addFolder(URI folder, Dataset dataset) {
    folders.put(
        folder.getPath().endsWith("/") ? folder.getPath() : folder.getPath() + "/", dataset);
  }

  /** On Spark 3.5 a batch's leaf has lost its table, but still has that table's columns. */
  public @Nullable V2Table tableOf(LogicalPlan batchLeaf) {
    List<Attribute> columns = Plans.output(batchLeaf);
    return columns.isEmpty() ? null : tablesByColumn.get(columns.get(0).exprId().id());
  }

  /** Returns the watched folder that one of a batch's files came from. */
  public @Nullable Dataset folderOf(URI file) {
    String path = file.getPath() + "/";
    for (int end = path.length() - 1; end >= 0; end = path.lastIndexOf('/', end - 1)) {
      Dataset dataset = folders.get(path.substring(0, end + 1));
      if (dataset != null) {
        return dataset;
      }
    }
    return null;
  }

  public boolean hasUnnamed() {
    return hasUnnamed;
  }
}
