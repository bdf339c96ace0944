package io.emberline.agent.internal.lineage.naming;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.spi.Naming;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.Problem;
import io.emberline.facets.SchemaField;
import io.emberline.facets.internal.Loss;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** All of {@link Naming} that is the same in a running application and in a logged one. */
public abstract class NamingContext implements Naming {
  private final DatasetNames names;
  private final Schemas schemas;
  private final Secrets secrets;
  private final Problems problems;

  protected NamingContext(DatasetNames names, Schemas schemas, Secrets secrets, Problems problems) {
    this.names = names;
    this.schemas = schemas;
    this.secrets = secrets;
    this.problems = problems;
  }

  @Override
  public final Dataset.Builder dataset(String namespace, String name) {
    return names.named(namespace, name);
  }

  @Override
  public final Dataset.Builder datasetAt(URI location) {
    return names.at(location);
  }

  @Override
  public final String partAt(URI location) {
    return names.untrimmed(location);
  }

  @Override
  public final DatasetName symlink(URI catalog, String table) {
    return names.symlink(catalog, table);
  }

  @Override
  public final DatasetName symlink(String namespace, String table) {
    return names.symlink(namespace, table);
  }

  @Override
  public final String jobSuffix(URI location) {
    return names.jobSuffix(location);
  }

  @Override
  public final String jobSuffix(TableIdentifier table) {
    return JobNames.ofTable(table);
  }

  @Override
  public final List<SchemaField> schema(StructType type) {
    return schemas.of(type, problems);
  }

  @Override
  public final Facet catalogFacet(
      String framework,
      String type,
      String name,
      @Nullable String uri,
      @Nullable String warehouse) {
    return StandardFacets.catalog(framework, type, name, uri, warehouse);
  }

  @Override
  public final Facet storageFacet(String layer, @Nullable String fileFormat) {
    return StandardFacets.storage(layer, fileFormat);
  }

  @Override
  public final boolean isSecret(String key) {
    return Redactor.isSecretKey(key);
  }

  @Override
  public final void registerSecrets(Map<String, String> options) {
    secrets.learn(options);
  }

  @Override
  public final String mask(String text) {
    return secrets.value(text);
  }

  @Override
  public final String withoutCredentials(String url) {
    return Redactor.withoutCredentials(url);
  }

  @Override
  public final void problem(String message) {
    problem(Loss.OF_USERS_CONNECTOR.of(message));
  }

  @Override
  public final void problem(Problem problem) {
    problems.add(problem);
  }
}
