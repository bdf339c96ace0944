package io.emberline.agent.internal.stores.mongodb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The servers, database and collections that the connector's options add up to. The driver's own
 * parser is not used, because it asks DNS about a {@code mongodb+srv} address.
 */
final class MongoAddress {
  private static final String HOST = "(?:[\\w.%-]++|\\[[\\p{XDigit}:.]++])(?::\\d++)?+";
  private static final Pattern CONNECTION =
      Pattern.compile(
          "(?<scheme>mongodb(?:\\+srv)?://)(?:[^:@]*+(?::(?<password>.*?))?@)??"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*+)")
              + "(?:/(?<database>[^.?@]++)?(?:\\.(?<collection>[^?@]++))?)?(?:\\?.*)?");

  /** One name of a list, in which a backslash escapes the next character. */
  private static final Pattern LISTED_NAME = Pattern.compile("(?:[^,\\\\]++|\\\\.)++");

  private final List<String> passwords = new ArrayList<>();
  private @Nullable String servers = "mongodb://localhost:27017";
  private @Nullable String database;
  private @Nullable String collections;

  /** Lets one layer of options override the earlier ones. */
  void apply(Function<String, @Nullable String> options) {
    String uri = options.apply("connection.uri");
    if (uri != null) {
      Matcher parts = CONNECTION.matcher(uri.trim());
      servers = parts.matches() ? parts.group("scheme") + parts.group("hosts") : null;
      if (servers != null) {
        override(parts::group);
        if (parts.group("password") != null) {
          passwords.add(parts.group("password"));
        }
      }
    }
    override(options);
  }

  private void override(Function<String, @Nullable String> values) {
    String newDatabase = values.apply("database");
    String newCollections = values.apply("collection");
    database = newDatabase != null ? newDatabase : database;
    collections = newCollections != null ? newCollections : collections;
  }

  @Nullable String namespace() {
    return servers == null || database == null ? null : servers + "/" + database;
  }

  /** Returns none for {@code *}, with which a stream follows a whole database. */
  List<String> collections() {
    List<String> names = new ArrayList<>();
    if (collections != null && !collections.equals("*")) {
      LISTED_NAME
          .matcher(collections)
          .results()
          .forEach(name -> names.add(name.group().replaceAll("\\\\(.)", "$1")));
    }
    return names;
  }

  List<String> passwords() {
    return passwords;
  }
}
