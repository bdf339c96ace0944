package io.emberline.agent.internal.lineage.plans;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.columns.ColumnOptions;
import io.emberline.agent.internal.lineage.naming.DatasetNames;
import io.emberline.agent.internal.lineage.naming.Schemas;
import io.emberline.agent.internal.lineage.sql.SqlReading;
import io.emberline.agent.internal.stores.rdds.RddOrigins;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.BoundedMap;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.QueryExecution;

/** What all the plans of one application share. */
final class SharedLineage {
  private static final int QUERIES_KEPT = 16;

  final SparkContext spark;
  final Secrets secrets;
  final List<Connector> connectors;
  final TableMemory memory;
  final RddOrigins origins;
  final DatasetNames names;
  final StagedWrites staged = new StagedWrites();
  final Schemas schemas = new Schemas();
  final ColumnOptions columns;
  final boolean tracesColumns;
  final Map<UUID, StreamSources> streams = new HashMap<>();

  /** Failures are kept too, so that a frame that is used often waits for the parser once. */
  final Map<List<Object>, SqlReading> queries = new BoundedMap<>(QUERIES_KEPT);

  final Set<QueryExecution> ranBefore = Collections.newSetFromMap(new WeakHashMap<>());

  SharedLineage(
      SparkContext spark,
      Settings settings,
      List<Connector> connectors,
      TableMemory memory,
      RddOrigins origins) {
    this.spark = spark;
    secrets = new Secrets(settings, Scala.options(spark.conf().getAll()));
    this.connectors = connectors;
    this.memory = memory;
    this.origins = origins;
    names = new DatasetNames(settings);
    columns = ColumnOptions.from(settings);
    tracesColumns = !settings.get(Keys.DISABLED_FACETS).contains("columnLineage");
  }
}
