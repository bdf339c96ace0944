package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.Untraceable;
import java.time.Duration;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.parser.feature.Feature;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** JSqlParser, which gives up by itself at a time limit. */
final class SqlParser extends CCJSqlParser {
  private final long endNanos;

  private SqlParser(String sql, long endNanos) {
    super(new StringProvider(sql));
    this.endNanos = endNanos;
  }

  /** Never quotes the SQL in a failure, since its literals may be secret. */
  static Select parse(String sql, Dialect dialect, Duration limit) {
    long endNanos = System.nanoTime() + limit.toNanos();
    // The full grammar takes time exponential in the depth of brackets, so it comes second.
    Statement statement = attempt(sql, dialect, false, endNanos);
    if (statement == null) {
      statement = attempt(sql, dialect, true, endNanos);
    }
    if (!(statement instanceof Select)) {
      throw new Untraceable("the parser does not know its syntax");
    }
    return (Select) statement;
  }

  private static @Nullable Statement attempt(
      String sql, Dialect dialect, boolean fullGrammar, long endNanos) {
    try {
      return new SqlParser(sql, endNanos)
          .withAllowComplexParsing(fullGrammar)
          .withSquareBracketQuotation(dialect == Dialect.SQL_SERVER)
          .withBackslashEscapeCharacter(dialect == Dialect.MYSQL)
          .Statement();
    } catch (ParseException | TokenMgrException e) {
      return null;
    }
  }

  /** The grammar asks this at its costly choices. Its own flag alone would only prune them. */
  @Override
  public boolean getAsBoolean(Feature feature) {
    if (System.nanoTime() - endNanos > 0) {
      interrupted = true;
      throw new Untraceable("the parser takes too long");
    }
    return super.getAsBoolean(feature);
  }
}
