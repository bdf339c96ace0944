package io.emberline.agent.internal.lineage.naming;

import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import java.text.Normalizer;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Makes job names as openlineage-spark does, so that a job keeps its history. */
public final class JobNames {
  private static final String JDBC = "JDBCRelation(";
  private static final int MAX_TABLES = 5;

  private final boolean appendsDatasetName;
  private final boolean isStable;

  public JobNames(Settings settings) {
    appendsDatasetName = settings.get(Keys.APPEND_DATASET_NAME);
    isStable = settings.get(Keys.NAMES) == Keys.NameStyle.STABLE;
  }

  public String application(String given) {
    String name = Redactor.PATTERNS.mask(given); // normalised, a credential has no shape
    return normalize(isStable ? StableNames.application(name) : name);
  }

  /** Returns {@code <application>.<command>[.<suffix>]}, or a name that lasts. */
  public String job(
      String application,
      String command,
      @Nullable String suffix,
      List<Dataset> outputs,
      List<Dataset> inputs) {
    boolean isNamedByUser = command.indexOf('.') >= 0;
    if (isStable && !isNamedByUser) {
      String name = StableNames.job(application, namesOf(outputs), namesOf(inputs));
      return name.equals(application) ? application + ".unknown" : name;
    }
    String name = application + "." + command;
    return suffix != null && appendsDatasetName
        ? name + "." + Redactor.PATTERNS.mask(suffix).replace('.', '_')
        : name;
  }

  private static List<String> namesOf(List<Dataset> datasets) {
    return datasets.stream().map(dataset -> dataset.name().name()).collect(Collectors.toList());
  }

  /** Returns the suffix of a stream that writes, or else reads, these datasets. */
  public static @Nullable String ofDatasets(List<Dataset> datasets) {
    return datasets.isEmpty() ? null : ofPath(datasets.get(0).name().name());
  }

  static String ofPath(String name) {
    int last = name.lastIndexOf('/');
    return last <= 0 ? name : name.substring(name.lastIndexOf('/', last - 1) + 1).replace('/', '_');
  }

  static String ofTable(TableIdentifier table) {
    String database = Scala.orNull(table.database());
    return database == null ? table.table() : database + "_" + table.table();
  }

  /**
   * Returns the part of a plan node's name that may name a job. A scan is named after its relation,
   * which may print an identity hash, offsets or a whole query.
   */
  public static String ofNode(String node) {
    String name = node.indexOf('@') < 0 ? node : node.replaceAll("@\\p{XDigit}{1,8}\\b", "");
    int open = name.indexOf('(');
    if (open < 0) {
      return name;
    }
    int close = name.lastIndexOf(')');
    String inside = close < open ? "?" : name.substring(open + 1, close);
    if (inside.matches("(?:[\\p{L}\\w.$#@-]|\"[^\"]*+\"|`[^`]*+`|\\[[\\w ]*+])*+")) {
      return name;
    }
    if (!name.startsWith(JDBC, open + 1 - JDBC.length())) {
      return name.substring(0, open);
    }
    String tables =
        QueryTables.in(inside).stream().limit(MAX_TABLES).collect(Collectors.joining(", "));
    return name.substring(0, open + 1) + tables + (close < open ? "" : name.substring(close));
  }

  /** Turns {@code MyETLJob-v2.1} into {@code my_etl_job_v2_1}. */
  public static String normalize(String text) {
    String plain = withoutAccents(withoutPunctuationAtEnds(text));
    StringBuilder name = new StringBuilder(plain.length() + 8);
    boolean needsBreak = false;
    for (int i = 0; i < plain.length(); i++) {
      char c = plain.charAt(i);
      if (!isLetterOrDigit(c)) {
        needsBreak = true;
        continue;
      }
      if (needsBreak || startsWord(plain, i)) {
        name.append('_');
      }
      needsBreak = false;
      name.append(Character.toLowerCase(c));
    }
    return (needsBreak ? name.append('_') : name).toString();
  }

  private static boolean startsWord(String text, int i) {
    if (i == 0 || !isUpper(text.charAt(i))) {
      return false;
    }
    return !isUpper(text.charAt(i - 1)) || (i + 1 < text.length() && isLower(text.charAt(i + 1)));
  }

  private static String withoutPunctuationAtEnds(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && !isWordCharacter(text.charAt(start))) {
      start++;
    }
    while (end > start && !isWordCharacter(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static String withoutAccents(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 128) {
        return Normalizer.normalize(text, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
      }
    }
    return text;
  }

  private static boolean isWordCharacter(char c) {
    return c == '_' || isLetterOrDigit(c);
  }

  private static boolean isLetterOrDigit(char c) {
    return isUpper(c) || isLower(c) || (c >= '0' && c <= '9');
  }

  private static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  private static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }
}
