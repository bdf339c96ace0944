package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.lineage.catalog.SessionCatalogView;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.spi.ConnectorContext;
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
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The half of a connector's context that names things and takes notes. */
abstract class NamingContext implements ConnectorContext {
  final SharedLineage application;
  final RunScope scope;

  private final @Nullable SparkSession session;
  private boolean metUnnamed;

  NamingContext(SharedLineage application, RunScope scope, @Nullable SparkSession session) {
    this.application = application;
    this.scope = scope;
    this.session = session;
  }

  @Override
  public final Dataset.Builder dataset(String namespace, String name) {
    return application.names.named(namespace, name);
  }

  @Override
  public final Dataset.Builder datasetAt(URI location) {
    return application.names.at(location);
  }

  @Override
  public final String partAt(URI location) {
    return application.names.untrimmed(location);
  }

  @Override
  public final DatasetName symlink(URI catalog, String table) {
    return application.names.symlink(catalog, table);
  }

  @Override
  public final DatasetName symlink(String namespace, String table) {
    return application.names.symlink(namespace, table);
  }

  @Override
  public final URI qualify(String path) {
    return DatasetNames.qualify(path, application.spark);
  }

  @Override
  public final String jobSuffix(URI location) {
    return application.names.jobSuffix(location);
  }

  @Override
  public final List<SchemaField> schema(StructType type) {
    return application.schemas.of(type, scope.problems());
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
  public final SparkSession session() {
    return session != null ? session : SparkSession.active();
  }

  @Override
  public final SessionCatalogView tables() {
    return new SessionCatalogView(session(), application.names, application.memory, this);
  }

  @Override
  public final boolean isSecret(String key) {
    return Redactor.isSecretKey(key);
  }

  @Override
  public final void registerSecrets(Map<String, String> options) {
    application.secrets.learn(options);
  }

  @Override
  public final String mask(String text) {
    return application.secrets.value(text);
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
    scope.problems().add(problem);
  }

  @Override
  public final void unnamed(String message) {
    unnamed(Loss.OF_USERS_CONNECTOR.of(message));
  }

  @Override
  public final void unnamed(Problem problem) {
    metUnnamed = true;
    problem(problem);
  }

  final boolean metUnnamed() {
    return metUnnamed;
  }
}
