package io.emberline.agent.internal.connectors.jdbc;

import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.settings.internal.Redactor;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;

/** The database that the options of a read or write point to. */
final class Database {
  private static final Pattern TABLE_NAME =
      Pattern.compile("(?:\"[^\"]*+\"|`[^`]*+`|\\[[^]]*+]|[^\\s(),'])++");

  final JdbcUrl url;
  final Dialect dialect;
  private final Properties properties = new Properties();

  Database(Map<String, String> options) {
    url = new JdbcUrl(Objects.requireNonNull(options.get("url"), "the option url is missing"));
    dialect = Dialect.of(url.bare);
    options.forEach(
        (key, value) -> {
          if (!Redactor.isSecretKey(key) && !key.equalsIgnoreCase("url")) {
            properties.setProperty(key, value);
          }
        });
  }

  /** Also tells the run the credentials in the options and the URL, which errors may quote. */
  static Database open(Map<String, String> options, Context context) {
    Database database = new Database(context.hidingSecrets(options));
    database.url.secrets.forEach(secret -> context.hidingSecrets(Map.of("password", secret)));
    return database;
  }

  /** Whether the option {@code dbtable} holds a name, and not a subquery, a join or an alias. */
  static boolean isTableName(String text) {
    return TABLE_NAME.matcher(text).matches();
  }

  /** Returns a table's standard name, before the user's naming settings. */
  DatasetName table(String name) {
    // The library writes into the list that it is given.
    DatasetIdentifier id =
        JdbcDatasetUtils.getDatasetIdentifier(url.bare, new ArrayList<>(List.of(name)), properties);
    return DatasetName.of(id.getNamespace(), id.getName());
  }

  DatasetName name(String table, DatasetNames names) {
    DatasetName standard = table(table);
    return names.of(standard.namespace(), standard.name());
  }

  Dataset.Builder dataset(String table, StructType schema, Context context) {
    return Dataset.named(name(table, context.names())).schema(context.schema(schema));
  }
}
