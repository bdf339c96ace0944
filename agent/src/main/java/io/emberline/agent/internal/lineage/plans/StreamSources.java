package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.stores.files.FileConnector;
import io.emberline.agent.internal.stores.files.FileRoots;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.jspecify.annotations.Nullable;

/** The sources of a streaming query, by which the leaves of its micro-batches are recognised. */
final class StreamSources {
  private final Map<Long, PlanEndpoint> tablesByColumn = new HashMap<>();
  private final Map<String, List<Dataset>> folders = new HashMap<>();

  /** The datasets that batches have named, for a source that had none in the query's plan. */
  final Set<DatasetName> namedLate = new LinkedHashSet<>(0);

  void add(LogicalPlan leaf, PlanContext context) {
    PlanEndpoint endpoint = leaf.isStreaming() ? Endpoints.in(leaf) : null;
    if (endpoint == null) {
      return;
    }
    String path = endpoint.options().get("path");
    if (endpoint.kind() == PlanEndpoint.Kind.TABLE) {
      Plans.output(leaf).forEach(column -> tablesByColumn.put(column.exprId().id(), endpoint));
    } else if (path != null) {
      String folder = FileRoots.beforeWildcard(context.qualify(path)).getPath();
      folders.put(folder.endsWith("/") ? folder : folder + "/", context.of(leaf).datasets());
    }
  }

  /** On Spark 3.5 a batch's leaf has lost its table, but still has that table's columns. */
  @Nullable PlanEndpoint tableOf(LogicalPlan batchLeaf) {
    List<Attribute> columns = Plans.output(batchLeaf);
    return columns.isEmpty() ? null : tablesByColumn.get(columns.get(0).exprId().id());
  }

  /** A batch of a file stream is a list of files. Returns the watched folder that they are in. */
  @Nullable ReadSource folderOf(PlanEndpoint batch) {
    FileIndex index =
        batch.connector() instanceof HadoopFsRelation
            ? ((HadoopFsRelation) batch.connector()).location()
            : null;
    List<URI> files =
        index instanceof InMemoryFileIndex ? FileConnector.rootPaths(index) : List.of();
    String path = files.isEmpty() ? "" : files.get(0).getPath() + "/";
    for (int end = path.length() - 1; end >= 0; end = path.lastIndexOf('/', end - 1)) {
      List<Dataset> folder = folders.get(path.substring(0, end + 1));
      if (folder != null && folder.size() == 1) {
        return ReadSource.of(folder, scan -> scan.withFiles(folder.get(0)));
      }
    }
    return null;
  }
}
