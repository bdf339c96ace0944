package io.emberline.agent.internal.lineage.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.DatasetName;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlReadingTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "select a, B - c as d, 1 from s.t | a d one"
            + " | a<s.t.a:IDENTITY d<s.t.b:TRANSFORMATION,s.t.c:TRANSFORMATION one< <",
        "select *, a + 1 from t | a b sum | a<t.a:IDENTITY b<t.b:IDENTITY sum<t.a:TRANSFORMATION <",
        "select \"Mixed\" from \"S\".\"T\" | Mixed | Mixed<S.T.Mixed:IDENTITY <",
        "with big as (select * from o where p > 1) select c.n, big.p g from big join c on c.i = big.k"
            + " | n g | n<c.n:IDENTITY g<o.p:IDENTITY <c.i:JOIN,o.k:JOIN,o.p:FILTER",
        "with o as (select a from o) select a from o | a | a<o.a:IDENTITY <",
        "select md5(r) r, count(x) n from t group by 1 having max(y) > 1 order by n | r n"
            + " | r<t.r:TRANSFORMATION* n<t.x:AGGREGATION* <t.r:GROUP_BY*,t.x:SORT*,t.y:FILTER",
        "select case when s = 1 then a else b end v from t | v"
            + " | v<t.a:TRANSFORMATION,t.b:TRANSFORMATION,t.s:CONDITIONAL <",
        "select sum(a) over (partition by p order by o) v, rank() over w r from t"
            + " window w as (order by z) | v r | v<t.a:AGGREGATION,t.o:WINDOW,t.p:WINDOW r<t.z:WINDOW <",
        "select sum(a) filter (where b > 0) v from t | v | v<t.a:AGGREGATION,t.b:CONDITIONAL <",
        "select a from t union all select b from u except select c from v | a"
            + " | a<t.a:IDENTITY,u.b:IDENTITY <t.a:FILTER,u.b:FILTER,v.c:FILTER",
        "select a from t where a > any (select b from u) | a | a<t.a:IDENTITY <t.a:FILTER,u.b:FILTER",
        "select a from t where exists (select z from u where u.k = t.k) | a"
            + " | a<t.a:IDENTITY <t.k:FILTER,u.k:FILTER",
        "select substring(a from b) v, current_user u from t | v u"
            + " | v<t.a:TRANSFORMATION,t.b:TRANSFORMATION u< <",
        "select k, u.b from t join u using (k) | k b | k<t.k:IDENTITY b<u.b:IDENTITY <t.k:JOIN,u.k:JOIN",
        "select a from t join u on t.a = u.b | a | a<t.a:IDENTITY <t.a:JOIN,u.b:JOIN",
        "select y from (select a, b from t) q(x, y) | y | y<t.b:IDENTITY <",
        "select z.m from t, lateral (select max(u.b) m from u where u.k = t.k) z | m"
            + " | m<u.b:AGGREGATION <t.k:FILTER,u.k:FILTER",
        "select e from t, unnest(t.items) as x(e) | e | e<t.items:TRANSFORMATION <t.items:FILTER",
        "with recursive r(x, y) as (select a, b from t union all select y, x from r) select x from r"
            + " | x | x<t.a:IDENTITY,t.b:IDENTITY <",
        "select distinct * from t | a | a<t.a:IDENTITY <t.a:GROUP_BY",
        "select (a > b) as f, a::text g from t | f g"
            + " | f<t.a:TRANSFORMATION,t.b:TRANSFORMATION g<t.a:TRANSFORMATION <",
      })
  void tracesColumns(String sql, String names, String expected) {
    SqlReading reading = read(sql, "postgresql", names);

    assertThat(reading.problem).isNull();
    assertThat(text(reading.lineage)).isEqualTo(expected);
  }

  @Test
  void readsNamesAsEachDatabaseDoes() {
    assertThat(text(read("select a b from t", "oracle", "B").lineage))
        .isEqualTo("B<t.A:IDENTITY <");
    String sqlServer = "select top 5 dateadd(day, 1, [a b]) v from [dbo].[t] with (nolock)";
    assertThat(text(read(sqlServer, "sqlserver", "v").lineage))
        .isEqualTo("v<dbo.t.a b:TRANSFORMATION <");
    assertThat(text(read("select if(`A` = \"x\", b, 0) v from `t`", "mysql", "v").lineage))
        .isEqualTo("v<t.A:CONDITIONAL,t.b:TRANSFORMATION <");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select a from t join u on t.k = u.k",
        "select * from t, u",
        "select * from t union all select * from u"
      })
  void namesTheTablesButDoesNotGuessWhichHasAColumn(String sql) {
    SqlReading reading = read(sql, "postgresql", "a");

    assertThat(reading.tables).extracting(DatasetName::name).containsExactly("t", "u");
    assertThat(text(reading.lineage)).doesNotContain("u.a");
    assertThat(reading.problem.message()).startsWith("Column lineage is incomplete");
  }

  @ParameterizedTest
  @ValueSource(strings = {"select from 'hunter2' where", "select 'hunter2", "call p('hunter2')"})
  void failsWithoutQuotingTheText(String sql) {
    SqlReading reading = read(sql, "other", "a");

    assertThat(reading.tables).isEmpty();
    assertThat(reading.problem.message())
        .startsWith("Cannot name the tables")
        .doesNotContain("hunter2");
  }

  @Test
  void aQueryWithoutTablesIsNoProblem() {
    SqlReading reading = read("select sysdate d from dual", "oracle", "D");

    assertThat(reading.tables).isEmpty();
    assertThat(reading.problem).isNull();
  }

  @Test
  void followsEachCommonTableOnceHoweverManyPathsLeadToIt() {
    StringBuilder sql = new StringBuilder("with c0 as (select a from t)");
    for (int i = 1; i <= 60; i++) {
      sql.append(String.format(", c%d as (select x.a + y.a a from c%d x, c%<d y)", i, i - 1));
    }

    assertThat(text(read(sql + " select a from c60", "postgresql", "a").lineage))
        .isEqualTo("a<t.a:TRANSFORMATION <");
  }

  @Test
  void reallyStopsAParseThatWouldNeverEnd() {
    String sql =
        "select a from t where " + "(".repeat(40) + "a = 1" + " or b = 2)".repeat(40) + " +";

    SqlReading reading =
        SqlReading.of(sql, "other", List.of("a"), SqlReadingTest::table, Duration.ofMillis(500));

    assertThat(reading.problem.message()).contains("the parser takes too long");
  }

  private static SqlReading read(String sql, String dialect, String names) {
    return SqlReading.of(sql, dialect, List.of(names.split(" ")), SqlReadingTest::table, AMPLE);
  }

  private static DatasetName table(String name) {
    return DatasetName.of("db", name);
  }

  /** Writes {@code column<sources} for each column, then the dataset's; a star marks masking. */
  private static String text(ColumnLineage lineage) {
    StringBuilder text = new StringBuilder();
    lineage.columns().forEach(column -> text.append(column.name() + text(column.sources()) + " "));
    return text + text(lineage.dataset());
  }

  private static String text(List<ColumnSource> sources) {
    return sources.stream()
        .map(s -> s.dataset().name() + "." + s.field() + ":" + s.kind() + (s.masking() ? "*" : ""))
        .sorted()
        .collect(Collectors.joining(",", "<", ""));
  }
}
