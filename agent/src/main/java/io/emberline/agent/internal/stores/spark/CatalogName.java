package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.facets.Dataset;
import java.util.List;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.v2.V2SessionCatalog;
import scala.Option;

/** A table's name in a V2 catalog. */
final class CatalogName {
  final CatalogPlugin catalog;
  final Identifier identifier;

  CatalogName(CatalogPlugin catalog, Identifier identifier) {
    this.catalog = catalog;
    this.identifier = identifier;
  }

  CatalogName(ResolvedIdentifier name) {
    this(name.catalog(), name.identifier());
  }

  String key() {
    return TableMemory.key(catalog.name(), PlanEndpoint.qualifiedName(identifier));
  }

  /** Whether it is the session catalog or wraps it, and so must never be called. */
  boolean isInSession() {
    return catalog.name().equals(TableMemory.SESSION_CATALOG)
        || catalog instanceof CatalogExtension;
  }

  /** Whether every change goes through Spark's own catalog, which posts an event for it. */
  boolean announcesChanges() {
    return catalog instanceof V2SessionCatalog || catalog instanceof DelegatingCatalogExtension;
  }

  TableIdentifier inSession() {
    return TableIdentifier.apply(
        identifier.name(), Option.apply(String.join(".", identifier.namespace())));
  }

  /** A new name may leave its namespace out, or start with the catalog's own name. */
  Identifier renamedTo(List<String> parts) {
    List<String> namespace = parts.subList(0, parts.size() - 1);
    if (namespace.size() > identifier.namespace().length
        && namespace.get(0).equals(catalog.name())) {
      namespace = namespace.subList(1, namespace.size());
    }
    return Identifier.of(
        namespace.isEmpty() ? identifier.namespace() : namespace.toArray(new String[0]),
        parts.get(parts.size() - 1));
  }

  PlanEndpoint.Builder endpoint(PlanEndpoint.Kind kind, Object connector) {
    return PlanEndpoint.of(kind, connector).catalog(catalog).identifier(identifier);
  }

  /** Names the table as well as its catalog's connector can, without the table itself. */
  List<Dataset> datasets(ConnectorContext context) {
    return context.write(endpoint(PlanEndpoint.Kind.CATALOG, catalog).build()).datasets();
  }

  @Override
  public String toString() {
    return catalog.name() + "." + PlanEndpoint.qualifiedName(identifier);
  }
}
