package io.emberline.agent.internal.guard.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowValuesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[CAST_INVALID_INPUT] The value '§' of the type \"STRING\" cannot be cast to \"INT\"",
        "[CAST_INVALID_INPUT] The value §",
        "[BINARY_ARITHMETIC_OVERFLOW] § + § caused overflow.",
        "[DUPLICATED_MAP_KEY] Duplicate map key § was found, please check the input data.",
        "[CANNOT_DECODE_URL] The provided URL cannot be decoded: §. Please ensure that the URL",
        "java.lang.NumberFormatException: For input string: \"§\"",
        "The value (§) of the type (java.lang.Integer) cannot be converted to the string type",
        "Exception: Malformed CSV record: §\n\tat org.apache.Parser.parse",
        "ERROR: value \"§\" is out of range for type integer",
        "Unexpected tuple § with StructType",
        "ValueError: can't parse '§'",
        "Text '§' could not be parsed at index 0",
        "Unrecognized token '§': was expecting\n at [Source: (String)\"§\"; line: 1, column: 5]",
        "line=2, column=0, charIndex=9, content parsed=§\n\tat com.univocity.Parser.parse",
        "CHECK constraint adult (age > 17) violated by row with values:\n §\n\tat io.delta.Check",
        "Batch entry 0 INSERT INTO t (a) VALUES (§) was aborted: Key (a)=(§) already exists.",
        "Duplicate entry '§' for key 't.PRIMARY'",
        "The duplicate key value is (§).",
        "ValueError: invalid literal for int() with base 10: '§'",
        "ValueError: could not convert string to float: '§'",
        "KeyError: '§'"
      })
  void masksTheValueAndKeepsTheRest(String form) {
    String error = form.replace("§", "078-05-1120");

    assertThat(masked(error)).isEqualTo(form.replace("§", "***"));
    assertThat(masked(masked(error))).isEqualTo(masked(error));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Ann\nLee", "Ann' of the type \"Lee", "O'Lee $1 \\", "Ann\" Lee"})
  void aValueCannotEndItsOwnMask(String value) {
    String form =
        "[CAST_INVALID_INPUT] The value '§' of the type \"STRING\" cannot be cast to \"INT\"";

    assertThat(masked(form.replace("§", value))).isEqualTo(form.replace("§", "***"));
  }

  @Test
  void masksAValueWhereTheErrorRepeatsItButNoFrame() {
    String trace = "Bad row Lang\n\tat Lang(Lang.java:1)\nCaused by: For input string: \"Lang\"";

    assertThat(RowValues.quotedIn(trace).mask("Bad row Lang in /Lang/x"))
        .isEqualTo("Bad row *** in /Lang/x");
    assertThat(masked(trace)).startsWith("Bad row ***\n\tat Lang(Lang.java:1)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[TABLE_OR_VIEW_NOT_FOUND] The table or view `orders` cannot be found.",
        "[PATH_NOT_FOUND] Path does not exist: file:/data/orders.",
        "[DIVIDE_BY_ZERO] Division by zero. Use `try_divide` to tolerate divisor being 0",
        "ValueError: can't connect to the warehouse",
        "ValueError: no input today"
      })
  void leavesOtherErrorsAlone(String error) {
    assertThat(masked(error)).isEqualTo(error);
  }

  private static String masked(String error) {
    return RowValues.quotedIn(error).mask(error);
  }
}
