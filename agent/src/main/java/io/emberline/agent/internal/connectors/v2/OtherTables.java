package io.emberline.agent.internal.connectors.v2;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.agent.internal.connectors.CatalogTables;
import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.settings.internal.Redactor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.jspecify.annotations.Nullable;

/** Any other V2 table: named by its own properties, else its location, else its catalog. */
public final class OtherTables implements Connector {
  private static final String PROPERTY = "openlineage.dataset.";
  private static final String FACET_PROPERTY = PROPERTY + "facets.";

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    Dataset dataset = describe(table, context);
    return dataset == null ? null : Source.of(List.of(dataset));
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    Dataset dataset = describe(table, context);
    return dataset == null ? null : Sink.counted(List.of(dataset)).build();
  }

  private static @Nullable Dataset describe(V2Table table, Context context) {
    if (table.table() instanceof V1Table) {
      return CatalogTables.dataset(((V1Table) table.table()).v1Table(), context);
    }
    Map<String, String> properties =
        context.hidingSecrets(Scala.options(table.table().properties()));
    Dataset.Builder dataset = identify(table, properties, context);
    return dataset == null
        ? null
        : dataset
            .schema(context.schema(table.schema()))
            .facets(ownFacets(properties, context))
            .build();
  }

  private static Dataset.@Nullable Builder identify(
      V2Table table, Map<String, String> properties, Context context) {
    String namespace = properties.get(PROPERTY + "namespace");
    String name = properties.get(PROPERTY + "name");
    if (namespace != null && name != null) {
      return Dataset.named(context.names().of(namespace, name));
    }
    CatalogPlugin catalog = table.catalog();
    String inCatalog = table.qualifiedName();
    DatasetName link =
        catalog == null || inCatalog == null
            ? null
            : context.names().symlink(catalog.name(), inCatalog);
    String location =
        properties.getOrDefault(TableCatalog.PROP_LOCATION, table.options().get("path"));
    if (location != null) {
      return context
          .names()
          .at(context.qualify(location))
          .symlinks(link == null ? List.of() : List.of(link));
    }
    return link == null ? null : Dataset.named(link);
  }

  private static List<Facet> ownFacets(Map<String, String> properties, Context context) {
    List<Facet> facets = new ArrayList<>();
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (property.getKey().startsWith(FACET_PROPERTY)) {
        String key = property.getKey().substring(FACET_PROPERTY.length());
        Facet facet =
            context
                .problems()
                .attempt("read the table's facet " + key, () -> parse(key, property.getValue()));
        if (facet != null
            && !key.equals("schema")
            && !key.equals("dataSource")
            && !key.equals("symlinks")) {
          facets.add(facet);
        }
      }
    }
    return facets;
  }

  private static Facet parse(String key, String json) throws IOException {
    @SuppressWarnings("unchecked") // JSON objects have string keys
    Map<String, Object> fields =
        new ObjectMapper()
            .readValue(Redactor.PATTERNS.mask(json).replace("'***'", "\"***\""), Map.class);
    fields.remove("_producer");
    Object schemaUrl = fields.remove("_schemaURL");
    return PlainFacet.of(
        key, schemaUrl == null ? SchemaUrls.ANY_DATASET_FACET : schemaUrl.toString(), fields);
  }
}
