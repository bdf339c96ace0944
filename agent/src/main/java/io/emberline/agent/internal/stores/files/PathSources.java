package io.emberline.agent.internal.stores.files;

import io.emberline.agent.internal.spark.CapturedValues;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import io.emberline.facets.internal.Loss;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/**
 * Any other V1 source or sink that has a path. Some connectors take a table or an index for their
 * {@code path}, so one that is not plainly a file's needs proof: files that were read or written.
 */
public final class PathSources implements Connector {
  private static final Pattern FILE_SYSTEM = Pattern.compile("/|(?!https?:|jdbc:)[a-z][a-z0-9]*:/");
  private static final Set<String> PATH_FIELDS = Set.of("path", "location", "filePath");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    String path = endpoint.kind() == PlanEndpoint.Kind.RELATION ? pathOf(endpoint) : null;
    if (path == null) {
      return null;
    }
    Dataset dataset = dataset(FileRoots.beforeWildcard(context.qualify(path)), endpoint, context);
    if (FILE_SYSTEM.matcher(path).lookingAt()) {
      return ReadSource.of(List.of(dataset), scan -> scan.withFiles(dataset));
    }
    return ReadSource.namedLater(
        scan -> {
          List<Dataset> read = scan.withFiles(dataset);
          return proven(read.get(0), Loss.UNKNOWN_SOURCE, endpoint, context);
        });
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    String path = endpoint.options().get("path");
    if (endpoint.kind() != PlanEndpoint.Kind.PROVIDER || path == null) {
      return null;
    }
    URI location = context.qualify(path);
    Dataset dataset = dataset(location, endpoint, context);
    boolean isPlain = FILE_SYSTEM.matcher(path).lookingAt();
    List<Dataset> certain = isPlain ? List.of(dataset) : List.of();
    SparkSession session = context.session();
    // Its tasks may count lines, or nothing, so they do not give its rows.
    WriteTarget.Meter meter =
        result -> {
          if (!result.hasFailed() && !result.hasNestedOutputs()) {
            result.refineLater(
                WrittenFiles.count(
                    location,
                    () -> session.sessionState().newHadoopConf(),
                    result.startMillis(),
                    0,
                    files ->
                        isPlain
                            ? List.of(dataset.withVolume(files))
                            : proven(
                                dataset.withVolume(files), Loss.UNKNOWN_SINK, endpoint, context)));
          }
          return certain;
        };
    return (isPlain ? WriteTarget.to(certain) : WriteTarget.namedLater())
        .meter(meter)
        .jobSuffix(context.jobSuffix(location))
        .build();
  }

  private static List<Dataset> proven(
      Dataset measured, Loss unknown, PlanEndpoint endpoint, ConnectorContext context) {
    Volume volume = measured.volume();
    if (volume != null && volume.files().orElse(0) > 0) {
      return List.of(measured);
    }
    context.unnamed(unknown.of(endpoint.className()));
    return List.of();
  }

  private static Dataset dataset(URI location, PlanEndpoint endpoint, ConnectorContext context) {
    CatalogTable table = endpoint.catalogTable();
    return (table == null
            ? context.datasetAt(location)
            : context.tables().at(location, table.identifier()))
        .schema(context.schema(endpoint.schema()))
        .build();
  }

  /** Only the relation has the options of a read by path. */
  private static @Nullable String pathOf(PlanEndpoint endpoint) {
    CatalogTable table = endpoint.catalogTable();
    if (table != null && table.tableType().name().equals("EXTERNAL")) {
      return new Path(table.location()).toString();
    }
    return CapturedValues.first(
        endpoint.connector(),
        part -> part.getClass().isSynthetic() || isOfLibrary(part, endpoint.connector()),
        (field, value) -> {
          Object plain = Scala.unwrap(value);
          if (plain instanceof String && PATH_FIELDS.contains(field)) {
            return (String) plain;
          }
          boolean isOptions = plain instanceof Map || plain instanceof scala.collection.Map;
          return isOptions ? Scala.options(plain).get("path") : null;
        });
  }

  private static boolean isOfLibrary(Object part, Object relation) {
    return part.getClass().getPackageName().startsWith(relation.getClass().getPackageName());
  }
}
