package io.emberline.agent.internal.plantext;

import java.util.regex.Pattern;

/** Short names for what is read and written, as people would say them: {@code orders}. */
public final class ScanNames {
  private static final String JDBC = "JDBCRelation(";
  private static final Pattern TABLE_NAME = Pattern.compile("[\\p{L}\\p{Nd}_.`\"-]++");

  private ScanNames() {}

  /** Returns what a scan reads, or "" for rows that Spark already had. */
  public static String of(LoggedNode scan) {
    String name = scan.name().strip();
    int jdbc = name.indexOf(JDBC);
    if (jdbc >= 0) {
      String table =
          name.substring(
              jdbc + JDBC.length(), Math.max(jdbc + JDBC.length(), name.indexOf(')', jdbc)));
      return TABLE_NAME.matcher(table).matches() ? table : "a JDBC query";
    } else if (isJdbc(scan)) {
      return "a JDBC table";
    } else if (name.contains("RDD")
        || name.contains("LocalTable")
        || name.contains("OneRowRelation")) {
      return "";
    }
    // "Scan parquet db.orders", but "Scan parquet" for a path and "BatchScan db.orders".
    int space = name.lastIndexOf(' ');
    String last = name.substring(space + 1);
    boolean hasFormatOnly = !name.contains("BatchScan") && name.indexOf(' ') == space;
    if (space > 0 && !hasFormatOnly && TABLE_NAME.matcher(last).matches()) {
      return last.startsWith("spark_catalog.") ? last.substring("spark_catalog.".length()) : last;
    }
    String path = last.contains(":/") ? last : firstPath(scan);
    return path.isEmpty() || path.endsWith("...") ? "a source" : ofPath(path);
  }

  /** Returns the last part of a path that is neither a partition's folder nor one of its files. */
  public static String ofPath(String path) {
    String rest = path;
    while (true) {
      int slash = rest.lastIndexOf('/');
      String last = rest.substring(slash + 1);
      if (slash <= 0 || !(last.isEmpty() || last.contains("=") || last.startsWith("part-"))) {
        return last;
      }
      rest = rest.substring(0, slash);
    }
  }

  public static boolean isJdbc(LoggedNode scan) {
    return scan.name().contains(JDBC) || scan.name().contains(".jdbc.JDBC");
  }

  /** Returns the first path of a file scan, or "". */
  public static String firstPath(LoggedNode scan) {
    PathList listed = PathList.parse(scan.metadata("Location"), false);
    return listed == null || listed.paths().isEmpty() ? "" : listed.paths().get(0);
  }
}
