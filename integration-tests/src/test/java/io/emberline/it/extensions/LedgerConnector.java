package io.emberline.it.extensions;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Lookup;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.Place;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Dataset;
import io.emberline.facets.Volume;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;

/**
 * A user's connector, for the listener and for a replay. Its store knows its own figures, and can
 * be slow to give them.
 */
public final class LedgerConnector implements Connector {
  private static final Pattern SCANNED = Pattern.compile("^Scan LedgerBook\\((\\w+)\\)");

  static volatile CountDownLatch storeAnswers = new CountDownLatch(0);

  /** The store, as Spark sees it. */
  public static final class Ledger implements CreatableRelationProvider, RelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context, scala.collection.immutable.Map<String, String> options) {
      return new Book(context, options.apply("book"));
    }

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

  /** A book of three entries. */
  private static final class Book extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final String name;

    Book(SQLContext context, String name) {
      this.context = context;
      this.name = name;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return new StructType().add("amount", "int");
    }

    @Override
    public RDD<Row> buildScan() {
      List<Row> entries = Collections.nCopies(3, RowFactory.create(1));
      return JavaSparkContext.fromSparkContext(context.sparkContext()).parallelize(entries).rdd();
    }

    @Override
    public String toString() {
      return "LedgerBook(" + name + ")";
    }
  }

  private static String bookIn(Place place) {
    return place.className().equals(Ledger.class.getName()) ? place.options().get("book") : null;
  }

  private static Dataset book(String name, Naming naming) {
    if (name.equals("broken")) {
      throw new IllegalStateException("the connector's own bug");
    }
    return naming
        .dataset("ledger://main", name)
        .symlinks(List.of(naming.symlink("ledger://index", "books." + name)))
        .build();
  }

  @Override
  public LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    String name =
        endpoint.kind() == LoggedEndpoint.Kind.SCAN ? endpoint.find(SCANNED) : bookIn(endpoint);
    return name == null ? null : LoggedUse.of(book(name, naming)).jobSuffix(name).build();
  }

  @Override
  public ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    return endpoint.connector() instanceof Book
        ? ReadSource.of(List.of(book(((Book) endpoint.connector()).name, context)))
        : null;
  }

  @Override
  public WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    String name = bookIn(endpoint);
    if (name == null) {
      return null;
    }
    Dataset book = book(name, context);
    return WriteTarget.to(List.of(book))
        .jobSuffix(name)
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
