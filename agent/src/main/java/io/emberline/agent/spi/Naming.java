package io.emberline.agent.spi;

import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.Problem;
import io.emberline.facets.SchemaField;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Names datasets under the user's settings, alike for the listener and for a replay. */
public interface Naming {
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

  /** Returns the last two parts of a location, which end the name of a job that writes there. */
  String jobSuffix(URI location);

  /** Returns {@code db_table}, which ends the name of a job that creates the table. */
  String jobSuffix(TableIdentifier table);

  /** Completes a typed path the way Hadoop would. Null if a log lacks what that takes. */
  @Nullable URI qualify(String path);

  /** Returns a setting of the session, or else of Hadoop. Null if it is blank or redacted. */
  @Nullable String setting(String key);

  List<SchemaField> schema(StructType type);

  /** Makes the standard {@code catalog} facet. The addresses lose their credentials. */
  Facet catalogFacet(
      String framework, String type, String name, @Nullable String uri, @Nullable String warehouse);

  Facet storageFacet(String layer, @Nullable String fileFormat);

  /** What is known of the tables in Spark's session catalog, which is never called. */
  SessionTables tables();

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
}
