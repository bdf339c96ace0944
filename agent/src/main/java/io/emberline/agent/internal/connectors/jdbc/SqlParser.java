package io.emberline.agent.internal.connectors.jdbc;

import io.emberline.agent.internal.columns.Untraceable;
import java.util.concurrent.CancellationException;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.parser.feature.Feature;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** JSqlParser on the caller's thread, which stops when that thread is interrupted. */
final class SqlParser extends CCJSqlParser {
  private SqlParser(String sql) {
    super(new StringProvider(sql));
  }

  /** Never quotes the SQL in a failure, since its literals may be secret. */
  static Select parse(String sql, Dialect dialect) {
    // The full grammar takes time exponential in the depth of brackets, so it comes second.
    Statement statement = attempt(sql, dialect, false);
    if (statement == null) {
      statement = attempt(sql, dialect, true);
    }
    if (!(statement instanceof Select)) {
      throw new Untraceable("the parser does not know its syntax");
    }
    return (Select) statement;
  }

  private static @Nullable Statement attempt(String sql, Dialect dialect, boolean fullGrammar) {
    try {
      return new SqlParser(sql)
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
    if (Thread.currentThread().isInterrupted()) {
      interrupted = true;
      throw new CancellationException();
    }
    return super.getAsBoolean(feature);
  }
}
