package io.emberline.it.extensions;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;

/** A user's connector for a store that knows its own figures, and can be slow to give them. */
public final class LedgerConnector implements Connector {
  static volatile CountDownLatch storeAnswers = new CountDownLatch(0);

  /** The store, as Spark sees it. */
  public static final class Ledger implements CreatableRelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context,
        SaveMode mode,
        scala.collection.immutable.Map<String, String> options,
        org.apache.spark.sql.Dataset<Row> rows) {
      rows.collectAsList();
      return null;
    }
  }

  @Override
  public WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    if (!(endpoint.connector() instanceof Ledger)) {
      return null;
    }
    String name = endpoint.options().get("book");
    if (name.equals("broken")) {
      throw new IllegalStateException("the connector's own bug");
    }
    Dataset book = context.dataset("ledger://main", name).build();
    return WriteTarget.to(List.of(book))
        .meter(
            result -> {
              result.refineLater(
                  Lookup.of(
                      "ask the ledger",
                      "ledger",
                      LedgerConnector::askStore,
                      volume -> List.of(book.toBuilder().volume(volume).version("7").build())));
              return List.of(book);
            })
        .build();
  }

  private static Volume askStore() throws InterruptedException {
    storeAnswers.await();
    return Volume.of(50, 4096, 1);
  }
}
