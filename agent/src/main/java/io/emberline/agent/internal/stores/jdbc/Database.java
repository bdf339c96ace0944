package io.emberline.agent.internal.stores.jdbc;

import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.ResolvedDataset;
import io.emberline.facets.Dataset;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;

/** The database that the options of a read or write point to. */
final class Database {
  private static final Pattern TABLE_NAME =
      Pattern.compile("(?:\"[^\"]*+\"|`[^`]*+`|\\[[^]]*+]|[^\\s(),'])++");
  private static final Pattern DERBY = Pattern.compile("jdbc:derby:(?:directory:)?([^;]+).*");

  final JdbcUrl url;
  private final Properties properties = new Properties();

  Database(Map<String, String> options, Predicate<String> isSecret) {
    url =
        new JdbcUrl(
            Objects.requireNonNull(options.get("url"), "the option url is missing"), isSecret);
    options.forEach(
        (key, value) -> {
          if (!isSecret.test(key) && !key.equalsIgnoreCase("url")) {
            properties.setProperty(key, value);
          }
        });
  }

  /** Also tells the run the credentials in the options and the URL, which errors may quote. */
  static Database open(Map<String, String> options, Naming context) {
    context.registerSecrets(options);
    Database database = new Database(options, context::isSecret);
    database.url.secrets.forEach(secret -> context.registerSecrets(Map.of("password", secret)));
    return database;
  }

  /** Whether the option {@code dbtable} holds a name, and not a subquery, a join or an alias. */
  static boolean isTableName(String text) {
    return TABLE_NAME.matcher(text).matches();
  }

  /** Returns the kind of database, such as {@code postgresql}. */
  String dialect() {
    String[] parts = url.bare.split(":", 3);
    return parts.length > 1 ? parts[1] : "";
  }

  /** Returns a table's standard name, before the user's naming settings. */
  ResolvedDataset table(String name) {
    Matcher derby = DERBY.matcher(url.bare);
    if (derby.matches()) {
      return inDerby(derby.group(1), name);
    }
    // The library writes into the list that it is given.
    DatasetIdentifier id =
        JdbcDatasetUtils.getDatasetIdentifier(url.bare, new ArrayList<>(List.of(name)), properties);
    return ResolvedDataset.of(id.getNamespace(), id.getName());
  }

  Dataset.Builder dataset(String table, StructType schema, Naming context) {
    ResolvedDataset name = table(table);
    return context.dataset(name.namespace(), name.name()).schema(context.schema(schema));
  }

  /** The library knows only the attribute {@code databaseName}, and takes all others for one. */
  private static ResolvedDataset inDerby(String database, String table) {
    int slash = database.indexOf('/', 2);
    if (database.startsWith("//") && slash > 0) {
      String host = database.substring(2, slash).toLowerCase(Locale.ROOT);
      return ResolvedDataset.of(
          "derby://" + host + (host.contains(":") ? "" : ":1527"),
          database.substring(slash + 1) + "." + table);
    }
    if (database.matches("(memory|classpath|jar):.*")) {
      return ResolvedDataset.of("derby:" + database, table);
    }
    Path home = Paths.get(System.getProperty("derby.system.home", "")).toAbsolutePath();
    return ResolvedDataset.of("file:" + home.resolve(database).normalize(), table);
  }
}
