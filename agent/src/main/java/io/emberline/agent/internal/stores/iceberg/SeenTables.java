package io.emberline.agent.internal.stores.iceberg;

import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.WriteResult;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.facets.internal.Loss;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table that a statement only names: from its catalog if that may be asked, else memory.
 */
final class SeenTables {
  private static final int MAX_TABLES = 200;

  private final Map<String, Dataset> byName = new BoundedMap<>(MAX_TABLES);

  void add(IcebergTable table, Dataset dataset) {
    byName.put(table.fullName().toLowerCase(Locale.ROOT), dataset);
  }

  /**
   * @param measure gets no table until the catalog has answered, and none ever from the session's
   */
  List<Dataset> find(
      List<String> parts,
      WriteResult result,
      ConnectorContext context,
      BiFunction<@Nullable IcebergTable, Dataset, List<Dataset>> measure) {
    SqlTableName name = new SqlTableName(context.session(), parts);
    Dataset known = byName.get((name.catalog + "." + name.inCatalog()).toLowerCase(Locale.ROOT));
    if (!name.catalog.equals("spark_catalog") && !result.hasFailed()) {
      result.refineLater(
          Lookup.of(
              "load the table " + name.inCatalog(),
              name.catalog,
              name::load,
              endpoint -> {
                IcebergTable table = Objects.requireNonNull(IcebergTable.behind(endpoint));
                return measure.apply(table, table.dataset(context));
              }));
    } else if (known == null) {
      context.problem(Loss.NO_LOCATION.of(name.inCatalog()));
    }
    return measure.apply(
        null,
        known != null
            ? known
            : new IcebergCatalog(name.catalog, context).byName(name.inCatalog(), List.of()));
  }
}
