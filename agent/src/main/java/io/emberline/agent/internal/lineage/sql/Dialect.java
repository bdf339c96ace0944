package io.emberline.agent.internal.lineage.sql;

import java.util.Locale;

/** How a database reads the names in a query. */
enum Dialect {
  /** Folds unquoted names to lower case. */
  POSTGRES,
  /** Folds unquoted names to upper case. */
  STANDARD,
  /** Quotes names in square brackets too. */
  SQL_SERVER,
  /** Takes double quotes for strings, and backslashes in them for escapes. */
  MYSQL,
  OTHER;

  /** Takes the name that a JDBC URL has for the database. */
  static Dialect of(String database) {
    switch (database.toLowerCase(Locale.ROOT)) {
      case "postgresql":
      case "redshift":
        return POSTGRES;
      case "db2":
      case "derby":
      case "exa":
      case "h2":
      case "hsqldb":
      case "oracle":
      case "sap":
      case "snowflake":
        return STANDARD;
      case "jtds":
      case "sqlserver":
      case "sybase":
        return SQL_SERVER;
      case "bigquery":
      case "mariadb":
      case "mysql":
        return MYSQL;
      default:
        return OTHER;
    }
  }

  /** Returns a column's name as the database has it, which is how Spark's schemas show it. */
  String column(String written) {
    String bare = unquote(written);
    if (bare.length() != written.length()) {
      return bare;
    }
    return this == POSTGRES
        ? bare.toLowerCase(Locale.ROOT)
        : this == STANDARD ? bare.toUpperCase(Locale.ROOT) : bare;
  }

  /** Whether a common table expression sees itself without the word RECURSIVE. */
  boolean recursesImplicitly() {
    return this == STANDARD || this == SQL_SERVER;
  }

  static String unquote(String name) {
    boolean isQuoted = name.length() > 1 && "\"`[".indexOf(name.charAt(0)) >= 0;
    return isQuoted ? name.substring(1, name.length() - 1) : name;
  }
}
