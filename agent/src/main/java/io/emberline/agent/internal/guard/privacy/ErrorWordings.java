package io.emberline.agent.internal.guard.privacy;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the values in errors that have no class of Spark's, by the words around them. */
final class ErrorWordings {
  private static final String END_OF_LINE = "";
  private static final String END_OF_MESSAGE = "\n\tat ";

  /** Words up to a quotation mark. The apostrophe of "can't" is none. */
  private static final String UNQUOTED =
      "(?:[^'\\n]|(?<=\\w\\w|I)'(?=(?:t|s|re|ve|ll|d|m)\\b)){0,200}+";

  private static final List<Wording> ALL =
      List.of(
          // Spark, where a message has lost its class or never had one
          of("The value (?=.{0,10000}? of the type \")", " of the type \""),
          of("Malformed records are detected in record parsing: ", ".\nParse Mode"),
          of("The value \\((?=.{0,10000}?\\) of the type \\()", ") of the type ("),
          of("(?<!\\] )Malformed CSV record: ", END_OF_MESSAGE),
          of("Malformed CSV record: ", END_OF_LINE),
          of("Pivoting by the value '", "' of the column"),
          of("Unseen label: ", ". To handle"),
          of("Duplicate map key ", " was found"),
          of("Cannot parse field name .{0,300}?, field value ", ", ["),
          of("Cannot parse field value ", " for pattern"),
          of("Failed to cast value ", " to `"),
          of("Failed to convert value ", " (class of"),
          of("Exception: (?=.{1,1000}? is not a boolean string)", " is not a boolean"),
          of("Exception: (?='.{1,1000}?' is an invalid timestamp)", " is an invalid timestamp"),
          of("Exception: - (?=\\S++ caused overflow)", " caused overflow"),
          of("Exception: Error parsing (?=')", " to interval"),
          of("does not conform to the schema\\.\\n Header: ", END_OF_LINE),
          of("when cast to interval[a-z ]*+: ", ", set spark."),
          of("(?<!\\] )Illegal input for day of week: ", ". If necessary"),
          // The JDK and Scala
          of("(?:Unknown time-zone ID|Invalid ID for [\\w ,-]{1,60}+): ", END_OF_LINE),
          of("For input string: \"", "\""),
          of("For input string: (?!\")", END_OF_LINE),
          of("\\bText '", "' could not be parsed"),
          of("Unparseable (?:date|number): \"", "\""),
          of("Invalid format: \"", "\""),
          of("Invalid date '", "'"),
          of("Invalid value for \\w++ \\(valid values[^)]*+\\): ", ". If necessary"),
          of("(?:Invalid UUID string:|No enum constant|key not found:) ", END_OF_LINE),
          of("scala\\.MatchError: ", " (of class"),
          // Jackson and univocity
          of("(?:Unrecognized|Non-standard) token '", "': "),
          of("Unexpected character \\(", "))"),
          of("Numeric value \\(", ") out of range"),
          of("Cannot deserialize value of type \\S++ from (?:String|number) ", ": "),
          of("\\[Source: \\([\\w\\[\\]]++\\)(?=\")", "; line: "),
          of("(?:content parsed=|Parsed content:|Content parsed so far:)", END_OF_MESSAGE),
          of("charIndex=\\d++, headers=\\[", "]"),
          // Table formats
          of("violated by row with values:", END_OF_MESSAGE),
          of("Value (?=\".{0,10000}?\" exceeds char)", " exceeds char"),
          of("Error while processing row ", END_OF_LINE),
          // Databases
          of("Key \\(.{1,1000}?\\)=\\(", ") "),
          of("Failing row contains \\(", ")."),
          of("Batch entry [\\d,]++ .{1,10000}? VALUES ?\\(", ") was aborted"),
          of("invalid input (?:syntax|value) for [\\w ]{1,60}+: ", END_OF_LINE),
          of("value \"(?=.{0,1000}?\" is out of range)", "\" is out of range"),
          of("field value out of range: ", END_OF_LINE),
          of("Duplicate entry '", "' for key"),
          of("(?:[Ii]ncorrect \\w++|Truncated) value: '", "'"),
          of("duplicate key value is \\(", ")."),
          of("converting the \\w++ value '", "' to data type"),
          of("trying to shrink [\\w ()]{1,40}+'", "' to length"),
          of("constraint '\\w++' for key \\(", ")."),
          of("primary key violation: \".{1,1000}? VALUES \\(", END_OF_MESSAGE),
          of(
              "(?:Value too long for column \".{1,1000}?\":|error converting) (?=\")",
              END_OF_MESSAGE),
          of("row with column values \\(", ") already exists"),
          of("(?:Numeric|Date|Timestamp|Boolean) value '", "' is "),
          of("dup key: \\{", "}"),
          // Python
          of("(?:KeyError|unconverted data remains|[Ss]tring format[\\w ,]{0,30}+): ", END_OF_LINE),
          of("(?:with base \\d++|convert string to float|isoformat string): ", END_OF_LINE),
          of("time data (?=['\"])", " match format"),
          of("ValueError: (?=\\S++ is not (?:in list|a valid))", " is not "),
          of("Unexpected tuple ", " with StructType"),
          of("\\[VALUE_OUT_OF_BOUNDS?] .{0,200}? got ", END_OF_LINE),
          of("(?:Float|Integer) value (?=\\S++ was truncated)", " was truncated"),
          of("Integer value (?=\\S++ not in range)", " not in range"),
          of("Out of bounds nanosecond timestamp: ", END_OF_LINE),
          of("can not accept object ", " in type"),
          of("Could not convert (?=.{1,10000}? with type )", " with type "),
          of("(?:ValueError|ArrowInvalid|ParserError): (?!time data)" + UNQUOTED + "'", "'"),
          of("(?:ValueError|ArrowInvalid|ParserError): [^'\"\\n]{0,200}+\"", "\""));

  private ErrorWordings() {}

  static void find(String text, List<Quote> found) {
    for (Wording wording : ALL) {
      for (Matcher before = wording.before.matcher(text); before.find(); ) {
        found.add(
            wording.after.equals(END_OF_MESSAGE)
                ? Quote.rest(text, before.end())
                : Quote.before(wording.after, text, before.end()));
      }
    }
  }

  private static Wording of(String patternBefore, String wordsAfter) {
    return new Wording(Pattern.compile(patternBefore), wordsAfter);
  }

  private static final class Wording {
    final Pattern before;
    final String after;

    Wording(Pattern before, String after) {
      this.before = before;
      this.after = after;
    }
  }
}
