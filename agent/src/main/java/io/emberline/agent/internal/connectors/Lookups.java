package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.guard.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/** Asks a catalog about a table that a statement's plan does not describe. */
public final class Lookups {
  /** The most that a statement waits for one answer. */
  static final Duration LIMIT = Duration.ofSeconds(2);

  private Lookups() {}

  /** Returns null if there is no such table, or it is a view. */
  public static @Nullable CatalogTable sessionTable(SparkSession session, TableIdentifier name) {
    CatalogTable table = ask(() -> session.sessionState().catalog().getTableMetadata(name));
    return table == null || table.tableType().name().equals("VIEW") ? null : table;
  }

  /** Returns null if there is no such table. */
  @SuppressWarnings("deprecation") // schema() is the one getter that every version has
  public static @Nullable V2Table table(TableCatalog catalog, Identifier name) {
    return ask(
        () -> {
          org.apache.spark.sql.connector.catalog.Table table = catalog.loadTable(name);
          return V2Table.of(table, catalog, name, Map.of(), table.schema());
        });
  }

  private static <T> @Nullable T ask(Callable<T> question) {
    try {
      return Deadline.within(LIMIT, question);
    } catch (AnalysisException e) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // it was meant for the user's statement
      return null;
    } catch (Exception e) {
      throw new IllegalStateException("the catalog did not describe the table: " + e, e);
    }
  }
}
