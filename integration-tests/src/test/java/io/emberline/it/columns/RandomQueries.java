package io.emberline.it.columns;

import java.util.List;
import java.util.Random;

/**
 * Makes deterministic queries over the tables {@code t} and {@code u}. Every subquery has the
 * columns x, y and z, so that any operator can stand on any other.
 */
final class RandomQueries {
  static final List<String> TABLES = List.of("t", "u");
  static final List<String> STORED = List.of("a", "b", "c", "d", "e", "f");
  static final List<String> OUTPUTS = List.of("x", "y", "z");

  /** {@code @} is a subquery, {@code #} an expression and {@code $} a column. */
  private static final List<String> OPERATORS =
      List.of(
          "select # x, # y, # z from @",
          "select * from @ where # > 0",
          "select l.$ x, r.$ y, r.$ z from @ l join @ r on l.$ = r.$",
          "select l.$ x, l.$ y, r.$ z from @ l full join @ r on l.$ = r.$ + 2",
          "select l.* from @ l left anti join @ r on l.$ = r.$ + 2",
          "select * from @ union all select * from @",
          "select x, x y, 0 z from (select $ x from @ except select # + 2 from @)",
          "select x, 1 y, x z from (select $ x from @ intersect all select $ from @)",
          "select x, y, 0 z from (select distinct $ x, # y from @)",
          "select k x, sum(v) y, count(*) filter (where w > 1) z"
              + " from (select $ k, # v, $ w from @) group by rollup(k)",
          "select k x, y, z from (select $ k, $ p, $ v from @) pivot (max(v) for p in (1 y, 2 z))",
          "select $ x, sum($) over (partition by $) y, rank() over (order by $) z from @",
          "select $ x, e y, $ z from @ lateral view explode(sequence(0, pmod($, 3))) as e",
          "select stack(2, $ + 0L, $ + 0L, # + 0L, $ + 0L, # + 0L, 1L) as (x, y, z) from @",
          "select x, x y, 1 z from (select $ x from @ order by x limit 7)",
          "select $ x, $ y, (select max($) from @) z from @",
          "select * from @ l where exists (select 1 from @ r where r.$ = l.$ + 1)",
          "select * from @ where $ in (select # from @)",
          "select l.$ x, l.$ y, v z from @ l, lateral (select l.$ + 1 v)",
          "with w as @ select l.$ x, r.$ y, r.$ z from w l join w r on l.$ = r.$",
          "with w as @ select x, y, z from w union all select z, x, y from w");

  private static final List<String> EXPRESSIONS =
      List.of(
          "$",
          "$",
          "1",
          "($ + $)",
          "if($ > 1, $, 0)",
          "case $ when 1 then $ when 2 then 5 end",
          "coalesce(nullif($, 1), $)",
          "pmod(hash($), 4)",
          "size(filter(array($, 2), i -> i > $))");

  private final Random random;

  RandomQueries(long seed) {
    random = new Random(seed);
  }

  String query(int depth) {
    if (depth == 0) {
      return String.format(
          "select %s x, %s y, %s z from %s", any(STORED), any(STORED), any(STORED), any(TABLES));
    }
    return filled(any(OPERATORS), depth);
  }

  private String filled(String template, int depth) {
    StringBuilder text = new StringBuilder();
    for (char c : template.toCharArray()) {
      if (c == '@') {
        text.append('(').append(query(random.nextInt(3) == 0 ? 0 : depth - 1)).append(')');
      } else if (c == '#') {
        text.append(filled(any(EXPRESSIONS), depth));
      } else {
        text.append(c == '$' ? any(OUTPUTS) : c);
      }
    }
    return text.toString();
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
