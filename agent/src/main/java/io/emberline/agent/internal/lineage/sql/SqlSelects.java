package io.emberline.agent.internal.lineage.sql;

import static io.emberline.agent.internal.lineage.sql.SqlSyntax.orEmpty;

import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.FlowGraph;
import io.emberline.agent.internal.lineage.columns.Untraceable;
import io.emberline.agent.internal.lineage.sql.SqlRows.Entry;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.ExceptOp;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.MinusOp;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableStatement;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Builds the graph of a SELECT statement, one clause after another. */
final class SqlSelects {
  final FlowGraph graph = new FlowGraph();
  final SqlColumns columns = new SqlColumns(graph);
  final Dialect dialect;
  final Function<String, DatasetName> naming;

  /** Whether rows come from a function, which may read tables that the text does not show. */
  boolean callsTableFunction;

  SqlSelects(Dialect dialect, Function<String, DatasetName> naming) {
    this.dialect = dialect;
    this.naming = naming;
  }

  SqlRows rows(Select select, @Nullable SqlScope outer) {
    return rows(select, outer, unused -> {});
  }

  /** Tells {@code anchor} the columns of a union as soon as its first branch has been read. */
  private SqlRows rows(Select select, @Nullable SqlScope outer, Consumer<SqlRows> anchor) {
    SqlScope scope = new SqlScope(outer);
    for (WithItem<?> item : orEmpty(select.getWithItemsList())) {
      define(item, select.getWithItemsList().get(0).isRecursive(), scope);
    }
    SqlRows rows;
    if (select instanceof PlainSelect) {
      rows = plain((PlainSelect) select, scope);
    } else {
      rows = composite(select, scope, anchor);
      scope.all = rows;
    }
    for (OrderByElement order : orEmpty(select.getOrderByElements())) {
      graph.steering(Kind.SORT).from(key(order.getExpression(), rows, scope));
    }
    return rows;
  }

  private SqlRows composite(Select select, SqlScope scope, Consumer<SqlRows> anchor) {
    if (select instanceof ParenthesedSelect) {
      return rows(((ParenthesedSelect) select).getSelect(), scope, anchor);
    } else if (select instanceof SetOperationList) {
      return stacked((SetOperationList) select, scope, anchor);
    } else if (select instanceof TableStatement) {
      return new SqlFrom(this, scope).item(((TableStatement) select).getTable());
    } else if (select instanceof Values) {
      Flow any = new SqlExpressions(this, scope).value(((Values) select).getExpressions());
      return new SqlRows().add(Entry.unlisted(any));
    }
    throw new Untraceable("it is a kind of query that is not known");
  }

  private void define(WithItem<?> item, boolean saysRecursive, SqlScope scope) {
    if (!(item.getParenthesedStatement() instanceof Select)) {
      throw new Untraceable("its WITH clause changes data");
    }
    List<String> names = new ArrayList<>();
    for (SelectItem<?> column : orEmpty(item.getWithItemList())) {
      names.add(((Column) column.getExpression()).getColumnName());
    }
    String name = Dialect.unquote(item.getAliasName());
    Consumer<SqlRows> publish = rows -> scope.commonTables.put(name, renamed(rows, names));
    boolean seesItself = saysRecursive || dialect.recursesImplicitly();
    publish.accept(rows(item.getSelect(), scope, seesItself ? publish : unused -> {}));
  }

  /** Applies a list of column aliases, as in {@code t(a, b)}. */
  SqlRows renamed(SqlRows rows, List<String> written) {
    if (written.isEmpty()) {
      return rows;
    }
    SqlRows renamed = new SqlRows();
    for (int i = 0; i < written.size(); i++) {
      String name = dialect.column(written.get(i));
      renamed.add(Entry.column(name, valueAt(rows, i, written.size(), name)));
    }
    if (rows.unlisted().isEmpty()) {
      rows.entries.stream().skip(written.size()).forEach(renamed::add);
    }
    return renamed;
  }

  private Flow valueAt(SqlRows rows, int position, int width, @Nullable String name) {
    Entry entry = rows.entries.size() == 1 ? rows.entries.get(0) : rows.at(position, width);
    return entry != null && entry.value != null
        ? entry.value
        : columns.unknown(name != null ? name : "*");
  }

  private SqlRows plain(PlainSelect select, SqlScope scope) {
    if (select.getFromItem() != null) {
      scope.all = new SqlFrom(this, scope).joined(select.getFromItem(), select.getJoins());
    }
    if (!orEmpty(select.getLateralViews()).isEmpty()) {
      scope.all = new SqlRows().addAll(scope.all).add(Entry.unlisted(null));
    }
    SqlExpressions expressions = new SqlExpressions(this, scope);
    for (WindowDefinition window : orEmpty(select.getWindowDefinitions())) {
      scope.windows.put(window.getWindowName(), expressions.as(Kind.WINDOW, window));
    }
    graph
        .steering(Kind.FILTER)
        .from(expressions.value(select.getWhere()))
        .from(expressions.value(select.getOracleHierarchical()));
    SqlRows rows = new SqlRows();
    for (SelectItem<?> item : select.getSelectItems()) {
      addSelected(item, scope, rows);
    }
    scope.selected = rows;
    if (select.getGroupBy() != null) {
      Flow grouping = graph.steering(Kind.GROUP_BY);
      List<?> keys = select.getGroupBy().getGroupByExpressionList();
      for (Object key : orEmpty(keys)) {
        grouping.from(key(key, rows, scope));
      }
      grouping.from(expressions.value(select.getGroupBy().getGroupingSets()));
    }
    graph
        .steering(Kind.FILTER)
        .from(expressions.value(select.getHaving()))
        .from(expressions.value(select.getQualify()));
    if (select.getDistinct() != null) {
      List<SelectItem<?>> keys = select.getDistinct().getOnSelectItems();
      if (keys == null) {
        columns.allInto(rows, graph.steering(Kind.GROUP_BY));
      } else {
        graph.steering(Kind.GROUP_BY).from(expressions.value(keys));
      }
    }
    return rows;
  }

  private void addSelected(SelectItem<?> item, SqlScope scope, SqlRows rows) {
    Object expression = item.getExpression();
    if (expression instanceof AllColumns) {
      SqlRows starred =
          expression instanceof AllTableColumns
              ? itemNamed(((AllTableColumns) expression).getTable(), scope)
              : scope.all;
      boolean isAltered = !orEmpty(((AllColumns) expression).getReplaceExpressions()).isEmpty();
      if (starred == null || isAltered) {
        rows.add(Entry.unlisted(null));
      } else {
        rows.addAll(starred);
      }
      return;
    }
    String written =
        item.getAlias() != null
            ? item.getAlias().getName()
            : expression instanceof Column ? ((Column) expression).getColumnName() : null;
    Flow value = new SqlExpressions(this, scope).value(expression);
    rows.add(Entry.column(written == null ? null : dialect.column(written), value));
  }

  /** A key of GROUP BY or ORDER BY may be a position in the select list. */
  private Flow key(Object key, SqlRows selected, SqlScope scope) {
    if (!(key instanceof LongValue)) {
      return new SqlExpressions(this, scope).value(key);
    }
    long position = ((LongValue) key).getValue();
    return position < 1
        ? graph.constant()
        : valueAt(selected, (int) position - 1, Integer.MAX_VALUE, null);
  }

  private SqlRows stacked(SetOperationList list, SqlScope scope, Consumer<SqlRows> anchor) {
    SqlRows rows = new SqlRows();
    for (Entry entry : rows(list.getSelect(0), scope).entries) {
      Flow value = entry.isUnlisted ? null : entry.value;
      rows.add(
          value == null ? entry : Entry.column(entry.name, graph.step(Kind.IDENTITY).from(value)));
    }
    anchor.accept(rows);
    for (int i = 1; i < list.getSelects().size(); i++) {
      SetOperation operation = list.getOperation(i - 1);
      SqlRows branch = rows(list.getSelect(i), scope);
      boolean subtracts = operation instanceof ExceptOp || operation instanceof MinusOp;
      if (subtracts || operation instanceof IntersectOp) {
        columns.allInto(rows, graph.steering(Kind.FILTER));
        columns.allInto(branch, graph.steering(Kind.FILTER));
      } else if (!((UnionOp) operation).isAll()) {
        columns.allInto(rows, graph.steering(Kind.GROUP_BY));
      }
      if (!subtracts) {
        stack(branch, rows);
      }
    }
    return rows;
  }

  private void stack(SqlRows branch, SqlRows onto) {
    int width = onto.entries.size();
    for (int i = 0; i < width; i++) {
      Entry entry = onto.entries.get(i);
      if (entry.isUnlisted || entry.value == null) {
        // Branches match by position, and from here on the positions are not known.
        columns.unknown("*");
        return;
      }
      entry.value.from(valueAt(branch, i, width, entry.name));
    }
  }

  /** Returns the item of a FROM clause that a column's qualifier names. */
  @Nullable SqlRows itemNamed(Table qualifier, SqlScope scope) {
    SqlRows rows = scope.item(SqlFrom.fullName(qualifier));
    return rows != null ? rows : scope.item(Dialect.unquote(qualifier.getName()));
  }
}
