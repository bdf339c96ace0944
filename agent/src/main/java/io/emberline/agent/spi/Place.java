package io.emberline.agent.spi;

import io.emberline.agent.spi.spark.Scala;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** What a live plan and a logged one both say of a place, so that one method can name it. */
public interface Place {
  /** The class that stands for the store. A log may give it without its package. */
  String className();

  /** Returns where the plan says it lies; of several paths, the first. */
  @Nullable URI location(Naming naming);

  /** Its catalog, database and name. The levels of a namespace are joined by dots. */
  @Nullable TableIdentifier table();

  /** Keys ignore letter case. A log has those of a V1 save, less what Spark has redacted. */
  Map<String, String> options();

  /** The mode of a V1 save. */
  @Nullable SaveMode saveMode();

  static String catalogOf(TableIdentifier table) {
    return Objects.requireNonNullElse(Scala.orNull(table.catalog()), "spark_catalog");
  }

  /** Returns {@code db.table}. */
  static String nameInCatalog(TableIdentifier table) {
    String database = Scala.orNull(table.database());
    return database == null || database.isEmpty() ? table.table() : database + "." + table.table();
  }
}
