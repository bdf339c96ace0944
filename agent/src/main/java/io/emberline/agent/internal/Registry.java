package io.emberline.agent.internal;

import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Remainder;
import io.emberline.agent.internal.connectors.delta.DeltaConnector;
import io.emberline.agent.internal.connectors.extensions.UserResolvers;
import io.emberline.agent.internal.connectors.files.FileConnector;
import io.emberline.agent.internal.connectors.hive.HiveConnector;
import io.emberline.agent.internal.connectors.iceberg.IcebergConnector;
import io.emberline.agent.internal.connectors.jdbc.JdbcConnector;
import io.emberline.agent.internal.connectors.kafka.KafkaConnector;
import io.emberline.agent.internal.connectors.rdd.RddConnector;
import io.emberline.agent.internal.connectors.streaming.StreamConnector;
import io.emberline.agent.internal.connectors.tables.CreateAsSelect;
import io.emberline.agent.internal.connectors.tables.TableStatements;
import io.emberline.agent.internal.connectors.v2.OtherTables;
import io.emberline.agent.internal.connectors.v2.V2Statements;
import io.emberline.agent.internal.connectors.v2.V2Writes;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.List;

/** Lists the connectors in the order in which they are asked: the most particular first. */
public final class Registry {
  private Registry() {}

  public static List<Connector> connectors(Settings settings) {
    List<Connector> connectors = new ArrayList<>();
    UserResolvers.load().ifPresent(connectors::add);
    connectors.add(new KafkaConnector());
    connectors.add(new JdbcConnector());
    connectors.add(new IcebergConnector(!settings.get(Keys.ICEBERG_REPORTER_DISABLED)));
    connectors.add(new DeltaConnector());
    connectors.add(new FileConnector());
    connectors.add(new HiveConnector());
    connectors.add(new CreateAsSelect());
    connectors.add(new TableStatements());
    connectors.add(new V2Writes());
    connectors.add(new V2Statements());
    connectors.add(new StreamConnector());
    connectors.add(new RddConnector());
    connectors.add(new OtherTables());
    connectors.add(new Remainder());
    return connectors;
  }
}
