package io.emberline.agent.internal;

import io.emberline.agent.internal.lineage.catalog.TableMemory;
import io.emberline.agent.internal.lineage.plans.LiveLineage;
import io.emberline.agent.internal.stores.files.FileConnector;
import io.emberline.agent.internal.stores.files.FileRdds;
import io.emberline.agent.internal.stores.files.LoggedFiles;
import io.emberline.agent.internal.stores.files.PathSources;
import io.emberline.agent.internal.stores.rdds.RddOrigins;
import io.emberline.agent.internal.stores.spark.CreateAsSelect;
import io.emberline.agent.internal.stores.spark.LoggedV2Statements;
import io.emberline.agent.internal.stores.spark.OtherTables;
import io.emberline.agent.internal.stores.spark.SessionStatements;
import io.emberline.agent.internal.stores.spark.StreamWrites;
import io.emberline.agent.internal.stores.spark.V1Writes;
import io.emberline.agent.internal.stores.spark.V2Creations;
import io.emberline.agent.internal.stores.spark.V2Statements;
import io.emberline.agent.internal.stores.spark.V2Writes;
import io.emberline.agent.internal.stores.spark.ViewStatements;
import io.emberline.agent.internal.stores.spark.WithoutDataset;
import io.emberline.agent.spi.Connector;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.SparkContext;

/** The connectors for what Spark itself brings, and the memory that they share. */
public final class SparkConnectors {
  private final TableMemory memory = new TableMemory();
  private final RddOrigins origins = new RddOrigins();
  private final List<Connector> connectors;

  /**
   * @param particular are asked first, since they know more of their own tables
   */
  public SparkConnectors(List<Connector> particular) {
    List<Connector> all = new ArrayList<>(particular);
    SessionStatements session = new SessionStatements(memory);
    Collections.addAll(
        all,
        new FileConnector(),
        new FileRdds(memory),
        new LoggedFiles(),
        new V1Writes(),
        new CreateAsSelect(),
        session,
        new ViewStatements(),
        new V2Writes(memory),
        new V2Statements(memory, session),
        new V2Creations(memory),
        new LoggedV2Statements(),
        new StreamWrites(),
        new OtherTables(),
        new PathSources(),
        new WithoutDataset(),
        origins);
    connectors = List.copyOf(all);
  }

  /** Returns all connectors, in the order in which they are asked. */
  public List<Connector> all() {
    return connectors;
  }

  public LiveLineage lineage(SparkContext spark, Settings settings) {
    return new LiveLineage(spark, settings, connectors, memory, origins);
  }
}
