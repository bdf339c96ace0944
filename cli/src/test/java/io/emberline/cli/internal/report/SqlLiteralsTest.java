package io.emberline.cli.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlLiteralsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "a = 'x' AND b = \"y\" | a = ? AND b = ?",
        "f('it''s', 'it\\'s', '\\\\', c) | f(?, ?, ?, c)",
        "f(r'C:\\', 'x', X'1F', DATE'2026-03-01') | f(r?, ?, X?, DATE?)",
        "f('C:\\', 'x', 'D:\\') | f(?",
        "IN (1, -2.5, .5e-3, 7L, 1.0BD, 0x1F) | IN (?, -?, ?, ?, ?, ?)",
        "t1.c2, `a 'b' 3`, 2nd | t1.c2, `a 'b' 3`, 2nd",
        "a/* it's /* 'x' */ 5 */b -- 'y' | ~a b ~",
        "/*+ REPARTITION(8) */ '--', $t$it's$t$, d | /*+ REPARTITION(?) */ ?, ?, d",
        "a = 'cut sho | a = ?"
      })
  void masksStringsAndNumbers(String sql, String masked) {
    assertThat(SqlLiterals.masked(sql)).isEqualTo(masked);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "Load Ann's 3 tables | Load Ann's 3 tables",
        "Update 3 tables | Update 3 tables",
        "select 'x' | select ?",
        "UPDATE t SET a = 1 | UPDATE t SET a = ?",
        "WITH c AS(VALUES 'x') TABLE c | WITH c AS(VALUES ?) TABLE c",
        "Batch entry 0 INSERT INTO t VALUES ('x') failed | Batch entry 0 INSERT INTO t VALUES (?) failed"
      })
  void masksProseFromWhereAStatementBegins(String text, String masked) {
    assertThat(SqlLiterals.maskedInProse(text)).isEqualTo(masked);
  }
}
