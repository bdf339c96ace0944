package io.emberline.facets.internal.names;

import java.util.regex.Pattern;

/**
 * The parts of a name that differ from one run to the next. A number that could as well be a shop,
 * a shard or a version, such as a year alone, is not among them: two datasets under one name are
 * worse than one dataset under two.
 */
final class PassingParts {
  private static final String YEAR = "(?:19[7-9]\\d|20\\d\\d)";
  private static final String MONTH = "(?:0[1-9]|1[0-2])";
  private static final String MONTH_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
  private static final String DAY = "(?:0[1-9]|[12]\\d|3[01])";
  private static final String HOUR = "(?:[01]\\d|2[0-3])";

  /** Hive escapes the colons of a partition's value. */
  private static final String SIXTIETHS = "(?:[-:._/]|%3A)?[0-5]\\d";

  private static final String ZONE = "(?:_?Z(?![a-z])|(?:[-+_]|%2B)" + HOUR + SIXTIETHS + ")?";
  private static final String SECONDS = "(?:" + SIXTIETHS + "(?:[.,_]?(?:\\d{3}){1,3})?)?";

  /** A folder of four digits below a date is a shop or a shard as often as a time. */
  private static final String TIME =
      "(?:(?!/\\d{4}(?!\\d))(?:_?T|[-_ /.]|%20)?"
          + HOUR
          + "(?:"
          + SIXTIETHS
          + SECONDS
          + ")?"
          + ZONE
          + ")?";

  private static final String CALENDAR_DAY =
      anyOf(
          YEAR + MONTH + DAY,
          YEAR + "(?<gap>[-_./])(?:" + MONTH + "|[1-9])\\k<gap>(?:" + DAY + "|[1-9])",
          YEAR + "[-_/]?" + MONTH_NAME + "[-_/]?" + DAY,
          YEAR + MONTH + "/" + DAY,
          YEAR + "-" + MONTH + "/" + DAY,
          DAY + "[-_]?" + MONTH_NAME + "[-_]?" + YEAR,
          DAY + "(?<dayFirst>[-_.]?)" + MONTH + "\\k<dayFirst>20\\d\\d",
          MONTH + "(?<monthFirst>[-_.]?)" + DAY + "\\k<monthFirst>20\\d\\d");

  private static final String MONTH_OR_WEEK =
      anyOf(YEAR + "[-_/]" + MONTH, YEAR + "[-_]?W[0-5]\\d");

  /** Seconds or milliseconds since 1970, from 2014 to 2039. */
  private static final String EPOCH = "(?:1[4-9]|2[01])\\d{8}(?:\\d{3})?";

  private static final String NUMBERED =
      "(?:account|acct|branch|client|customer|device|merchant|org|partner|product|shard|shop|site"
          + "|sku|store|supplier|tenant|user|vendor)(?:[-_]?(?:id|no|nr|number))?[-_=/]?";

  /** Digits alone are a time only by their looks, so not after a word such as {@code store}. */
  private static final String BARE_NUMBER =
      "(?=[12])(?<!(?<![a-z])" + NUMBERED + ")" + anyOf(EPOCH, "20[1-4]\\d" + MONTH);

  /** Folders such as {@code year=2031/month=3}. A short key counts only after a year. */
  private static final String KEYED =
      "(?<![^/])"
          + anyOf(
              "(?:year|yyyy|yr|y)=" + YEAR + "(?:/(?:month|mm|m|day|dd|d|hh|h)=\\d{1,2}){0,4}",
              "(?:month|week|day|hour|hr|minute)=\\d{1,2}")
          + "(?:/(?:day|hour|hr|minute)=\\d{1,2}){0,3}(?![^/])";

  static final Pattern DATES =
      Pattern.compile(
          anyOf(
              KEYED,
              "(?<!\\d)" + anyOf(CALENDAR_DAY + TIME, BARE_NUMBER, MONTH_OR_WEEK) + "(?!\\d)"),
          Pattern.CASE_INSENSITIVE);

  private static final String UUID = "\\p{XDigit}{8}(?:[-_]\\p{XDigit}{4}){3}[-_]\\p{XDigit}{12}";

  /** Short ones must mix digits and letters, unlike {@code facade01} or {@code c0001041}. */
  private static final String HEXADECIMAL =
      anyOf(
          "(?!" + YEAR + "\\d{13,16}(?!\\p{Alnum}))\\p{XDigit}{16,128}",
          "(?=\\p{XDigit}{0,14}\\d[a-fA-F])\\p{XDigit}{8,15}");

  private static final String ULID = "0[0-9A-HJKMNP-TV-Z]{25}";
  private static final String SPARK_APPLICATION = "(?:application_\\d{13}_|app-\\d{14}-)\\d{4,7}";

  /** What Python's {@code tempfile} and the shell's {@code mktemp} make. */
  private static final String TEMPORARY =
      "(?<=/tmp/)tmp(?:(?!_[a-z]{7})[a-z0-9_]{8}|\\.\\p{Alnum}{10})(?![^/.])";

  static final Pattern IDS =
      Pattern.compile(
          anyOf(
              UUID,
              "\\p{XDigit}{32}(?!\\p{Alnum})(?<!\\p{XDigit}{33})",
              TEMPORARY,
              "(?<!\\p{Alnum})" + anyOf(SPARK_APPLICATION, HEXADECIMAL, ULID) + "(?!\\p{Alnum})"));

  private PassingParts() {}

  private static String anyOf(String... forms) {
    return "(?:" + String.join("|", forms) + ")";
  }
}
