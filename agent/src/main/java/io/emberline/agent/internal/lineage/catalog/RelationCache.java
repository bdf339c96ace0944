package io.emberline.agent.internal.lineage.catalog;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Reads the relations that a session has cached for its tables, without calling its catalog. */
public final class RelationCache {
  private static final Accessor CATALOG = Accessor.field("SessionState.catalog");
  private static final Accessor CACHE = Accessor.field("SessionCatalog.tableRelationCache");
  private static final Accessor AS_MAP = Accessor.method("LocalCache$LocalManualCache.asMap");

  private RelationCache() {}

  public static List<CatalogTable> tables(SparkSession session) {
    Map<?, ?> cache = (Map<?, ?>) AS_MAP.find(CACHE.find(CATALOG.find(session.sessionState())));
    List<CatalogTable> tables = new ArrayList<>();
    for (Object relation : cache == null ? List.of() : cache.values()) {
      CatalogTable table =
          relation instanceof LogicalRelation
              ? Scala.orNull(((LogicalRelation) relation).catalogTable())
              : null;
      if (table != null && table.storage().locationUri().isDefined()) {
        tables.add(table);
      }
    }
    return tables;
  }
}
