package io.emberline.agent.internal.lineage.sql;

import io.emberline.facets.ColumnSource.Kind;
import java.util.Set;

/** What the common databases' functions and keywords mean, by lower-case name. */
final class SqlFunctions {
  private static final Set<String> AGGREGATES =
      words(
          "any_value approx_count_distinct array_agg avg bit_and bit_or bool_and bool_or corr count"
              + " count_big covar_pop covar_samp every group_concat json_agg json_arrayagg"
              + " json_object_agg jsonb_agg listagg max median min mode percentile_cont"
              + " percentile_disc stddev stddev_pop stddev_samp stdev string_agg sum var_pop"
              + " var_samp variance");
  private static final Set<String> MASKS =
      words(
          "aes_encrypt approx_count_distinct checksum count count_big crc32 digest hash hashbytes"
              + " md5 ora_hash sha sha1 sha2 sha224 sha256 sha384 sha512 standard_hash");
  private static final Set<String> CHOICES = words("if iff iif nvl2");
  private static final Set<String> FALLBACKS = words("coalesce ifnull isnull nvl");
  private static final Set<String> UNIT_FIRST =
      words("dateadd datediff datediff_big datename datepart datetrunc timestampadd timestampdiff");
  private static final Set<String> PSEUDO_COLUMNS =
      words(
          "current_catalog current_role current_schema current_user localtime localtimestamp rowid"
              + " rownum session_user sysdate system_user systimestamp");

  private SqlFunctions() {}

  static Kind kind(String name) {
    return AGGREGATES.contains(name) ? Kind.AGGREGATION : Kind.TRANSFORMATION;
  }

  static boolean masks(String name) {
    return MASKS.contains(name);
  }

  /** Whether the first argument only chooses among the others. */
  static boolean chooses(String name) {
    return CHOICES.contains(name);
  }

  /** Whether each argument but the last is used unless it is null. */
  static boolean fallsBack(String name) {
    return FALLBACKS.contains(name);
  }

  /** Whether the first argument is a word such as DAY, which the parser takes for a column. */
  static boolean startsWithUnit(String name, int arguments) {
    // With two arguments, DATEDIFF compares them.
    return UNIT_FIRST.contains(name) && (arguments > 2 || !name.equals("datediff"));
  }

  static boolean isPseudoColumn(String name) {
    return PSEUDO_COLUMNS.contains(name);
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }
}
