package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.FlowGraph;
import io.emberline.facets.ColumnSource.Kind;
import java.util.List;
import java.util.Locale;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns the expressions at one place in a query into values. */
final class SqlExpressions {
  private final SqlSelects selects;
  private final FlowGraph graph;
  private final SqlColumns columns;
  private final SqlScope scope;

  SqlExpressions(SqlSelects selects, SqlScope scope) {
    this.selects = selects;
    this.graph = selects.graph;
    this.columns = selects.columns;
    this.scope = scope;
  }

  /** Returns the value of an expression, or of all those in a clause or list. */
  Flow value(@Nullable Object node) {
    if (node == null) {
      return graph.constant();
    } else if (node instanceof Column) {
      return column((Column) node);
    } else if (node instanceof Select) {
      Flow result = graph.step(Kind.IDENTITY);
      columns.allInto(selects.rows((Select) node, scope), result);
      return result;
    } else if (node instanceof ExistsExpression) {
      value(((ExistsExpression) node).getRightExpression()); // for its tables and conditions
      return graph.constant();
    } else if (node instanceof AllColumns) {
      return star((AllColumns) node);
    } else if (node instanceof Function) {
      return function((Function) node);
    } else if (node instanceof AnalyticExpression) {
      return analytic((AnalyticExpression) node);
    } else if (node instanceof CaseExpression) {
      return choice((CaseExpression) node);
    } else if (node instanceof ParenthesedExpressionList && ((List<?>) node).size() == 1) {
      return value(((List<?>) node).get(0));
    }
    Flow result =
        graph.step(node instanceof MySQLGroupConcat ? Kind.AGGREGATION : Kind.TRANSFORMATION);
    Object rest = node;
    // A generated condition can chain thousands of terms, too many to recurse over.
    while (rest instanceof BinaryExpression) {
      result.from(value(((BinaryExpression) rest).getRightExpression()));
      rest = ((BinaryExpression) rest).getLeftExpression();
    }
    if (node instanceof BinaryExpression) {
      return result.from(value(rest));
    }
    for (Object part : SqlSyntax.parts(node)) {
      result.from(value(part));
    }
    return result;
  }

  private Flow column(Column column) {
    String written = column.getColumnName();
    String name = selects.dialect.column(written);
    if (column.getTable() != null && column.getTable().getName() != null) {
      return columns.get(selects.itemNamed(column.getTable(), scope), name);
    }
    boolean isString = selects.dialect == Dialect.MYSQL && written.startsWith("\"");
    if (isString || SqlFunctions.isPseudoColumn(written.toLowerCase(Locale.ROOT))) {
      return graph.constant();
    }
    Flow found = scope.selected.listed(name);
    for (SqlScope level = scope; found == null && level != null; level = level.outer) {
      found = columns.find(level.all, name);
    }
    return found != null ? found : columns.unknown(name);
  }

  /** The star of {@code count(*)} reads no column; that of {@code f(t.*)} reads them all. */
  private Flow star(AllColumns star) {
    Flow result = graph.step(Kind.IDENTITY);
    if (star instanceof AllTableColumns) {
      SqlRows rows = selects.itemNamed(((AllTableColumns) star).getTable(), scope);
      columns.allInto(rows == null ? new SqlRows() : rows, result);
    }
    return result;
  }

  private Flow function(Function function) {
    String name = simpleName(function.getName());
    Flow result = graph.step(SqlFunctions.kind(name), SqlFunctions.masks(name));
    List<?> arguments = SqlSyntax.orEmpty(function.getParameters());
    int count = arguments.size();
    for (int i = SqlFunctions.startsWithUnit(name, count) ? 1 : 0; i < count; i++) {
      Flow argument = value(arguments.get(i));
      boolean onlyChooses = i == 0 && SqlFunctions.chooses(name);
      if (onlyChooses || (i < count - 1 && SqlFunctions.fallsBack(name))) {
        result.from(graph.step(Kind.CONDITIONAL).from(argument));
      }
      if (!onlyChooses) {
        result.from(argument);
      }
    }
    return result
        .from(value(function.getNamedParameters()))
        .from(as(Kind.SORT, function.getOrderByElements()))
        .from(as(Kind.SORT, function.getKeep()));
  }

  private Flow analytic(AnalyticExpression call) {
    String name = simpleName(call.getName());
    Flow result =
        graph
            .step(SqlFunctions.kind(name), SqlFunctions.masks(name))
            .from(value(call.getExpression()))
            .from(value(call.getOffset()))
            .from(value(call.getDefaultValue()))
            .from(as(Kind.CONDITIONAL, call.getFilterExpression()))
            .from(as(Kind.SORT, call.getFuncOrderBy()))
            .from(as(Kind.SORT, call.getKeep()));
    WindowDefinition window = call.getWindowDefinition();
    if (call.getType() == AnalyticType.WITHIN_GROUP) {
      // A percentile takes its values from its order; a list only takes its order.
      return result.from(name.endsWith("agg") ? as(Kind.SORT, window) : value(window));
    }
    Flow named = call.getWindowName() == null ? null : scope.windows.get(call.getWindowName());
    return graph
        .step(Kind.IDENTITY)
        .from(result)
        .from(named != null ? named : as(Kind.WINDOW, window));
  }

  private Flow choice(CaseExpression choice) {
    Flow result = graph.step(Kind.TRANSFORMATION);
    result.from(as(Kind.CONDITIONAL, choice.getSwitchExpression()));
    for (WhenClause when : choice.getWhenClauses()) {
      result.from(as(Kind.CONDITIONAL, when.getWhenExpression()));
      result.from(value(when.getThenExpression()));
    }
    return result.from(value(choice.getElseExpression()));
  }

  Flow as(Kind kind, @Nullable Object node) {
    return node == null ? graph.constant() : graph.step(kind).from(value(node));
  }

  private static String simpleName(@Nullable String name) {
    return name == null ? "" : name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
