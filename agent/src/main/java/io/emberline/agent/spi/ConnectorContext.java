package io.emberline.agent.spi;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.Problem;
import io.emberline.facets.SchemaField;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What a connector may use while it describes one execution or job. It never calls out. */
public interface ConnectorContext {
  /** Names something that is not a path, such as a topic, under the user's naming settings. */
  Dataset.Builder dataset(String namespace, String name);

  /** Names a file or folder, without its partition folders. */
  Dataset.Builder datasetAt(URI location);

  /**
   * Returns a part of a dataset as {@link Dataset#locations} lists it: with its partition folders.
   */
  String partAt(URI location);

  /** Names a table of the catalog that lives at a warehouse's or a metastore's address. */
  DatasetName symlink(URI catalog, String table);

  DatasetName symlink(String namespace, String table);

  /** Completes a path as the user typed it, the way Hadoop would. */
  URI qualify(String path);

  /** Returns the last two parts of a location, which end the name of a job that writes there. */
  String jobSuffix(URI location);

  List<SchemaField> schema(StructType type);

  /** Makes the standard {@code catalog} facet. The addresses lose their credentials. */
  Facet catalogFacet(
      String framework, String type, String name, @Nullable String uri, @Nullable String warehouse);

  Facet storageFacet(String layer, @Nullable String fileFormat);

  /** The session that runs the statement. For an RDD job, the default one. */
  SparkSession session();

  /** When the statement began. A connector's own objects may have moved on since. */
  long startMillis();

  /** What is known of the tables in Spark's session catalog, which is never called. */
  SessionTables tables();

  /** Describes an endpoint through whichever connector knows it. */
  ReadSource read(PlanEndpoint endpoint);

  WriteTarget write(PlanEndpoint endpoint);

  /**
   * Describes the result of a query that a database runs: its tables, and the sources of its
   * columns. The text is parsed on another thread, so the first answer may name nothing; the
   * connector is then asked again.
   *
   * @param dialect the database's name as in a JDBC URL, such as {@code postgresql}
   * @param naming gives a table's namespace and name, from its name in the text; on any thread
   */
  ReadSource query(
      String sql, String dialect, StructType result, Function<String, ResolvedDataset> naming);

  /** Whether an option of this name holds a credential. An endpoint's are masked in all events. */
  boolean isSecret(String key);

  /** Has the credentials among these options masked wherever an event quotes them. */
  void registerSecrets(Map<String, String> options);

  /** Returns text without anything that is, or looks like, a credential. */
  String mask(String text);

  /** Returns an address without its user, password and query. */
  String withoutCredentials(String url);

  /** Names a loss of detail in the run's {@code extractionError}. */
  void problem(Problem problem);

  /** Like {@link #problem(Problem)}, under the code {@code CONNECTOR}. */
  void problem(String message);

  /** Like {@link #problem}, for a dataset that cannot be named. Its action still gets a run. */
  void unnamed(Problem problem);

  void unnamed(String message);
}
