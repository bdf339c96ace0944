package io.emberline.agent.internal.lineage.sql;

import static io.emberline.agent.internal.lineage.sql.SqlSyntax.orEmpty;

import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.FlowGraph;
import io.emberline.agent.internal.lineage.columns.Untraceable;
import io.emberline.agent.internal.lineage.sql.SqlRows.Entry;
import io.emberline.facets.ColumnSource.Kind;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Reads a FROM clause into a scope. */
final class SqlFrom {
  private final SqlSelects selects;
  private final FlowGraph graph;
  private final SqlColumns columns;
  private final SqlScope scope;

  SqlFrom(SqlSelects selects, SqlScope scope) {
    this.selects = selects;
    this.graph = selects.graph;
    this.columns = selects.columns;
    this.scope = scope;
  }

  SqlRows joined(FromItem first, @Nullable List<Join> joins) {
    SqlRows rows = item(first);
    for (Join join : orEmpty(joins)) {
      scope.all = rows; // a lateral item sees those before it
      rows = join(rows, item(join.getFromItem()), join);
      scope.all = rows;
      graph
          .steering(Kind.JOIN)
          .from(new SqlExpressions(selects, scope).value(join.getOnExpressions()));
    }
    return rows;
  }

  private SqlRows join(SqlRows left, SqlRows right, Join join) {
    SqlRows shared = new SqlRows();
    for (Column column : orEmpty(join.getUsingColumns())) {
      String name = selects.dialect.column(column.getColumnName());
      Flow ofLeft = columns.get(left, name);
      Flow ofRight = columns.get(right, name);
      graph.steering(Kind.JOIN).from(ofLeft).from(ofRight);
      Flow value = join.isRight() ? ofRight : ofLeft;
      shared.add(
          Entry.column(
              name, join.isFull() ? graph.step(Kind.IDENTITY).from(ofLeft).from(ofRight) : value));
    }
    if (join.isNatural()) {
      columns.unknown("*");
    }
    SqlRows rows = new SqlRows().addAll(shared);
    for (SqlRows side : List.of(left, right)) {
      for (Entry entry : side.entries) {
        if (entry.name == null || shared.listed(entry.name) == null) {
          rows.add(entry);
        }
      }
    }
    return rows;
  }

  SqlRows item(FromItem item) {
    SqlRows rows = unaliased(item);
    if (item.getPivot() != null || item.getUnPivot() != null) {
      rows = new SqlRows().add(Entry.unlisted(null));
    }
    Alias alias = item.getAlias();
    if (alias != null) {
      List<String> names = new ArrayList<>();
      orEmpty(alias.getAliasColumns()).forEach(column -> names.add(column.name));
      rows = selects.renamed(rows, names);
      scope.items.put(Dialect.unquote(alias.getName()), rows);
    } else if (item instanceof Table) {
      scope.items.put(fullName((Table) item), rows);
      scope.items.putIfAbsent(Dialect.unquote(((Table) item).getName()), rows);
    }
    return rows;
  }

  private SqlRows unaliased(FromItem item) {
    if (item instanceof Table) {
      String name = fullName((Table) item);
      SqlRows common = scope.commonTable(name);
      if (common != null) {
        return common;
      }
      boolean isDummy = name.equalsIgnoreCase("dual") || name.equalsIgnoreCase("sysibm.sysdummy1");
      return isDummy ? new SqlRows() : columns.read(selects.naming.apply(name));
    } else if (item instanceof Select) {
      return selects.rows((Select) item, scope);
    } else if (item instanceof ParenthesedFromItem) {
      ParenthesedFromItem nested = (ParenthesedFromItem) item;
      return joined(nested.getFromItem(), nested.getJoins());
    } else if (item instanceof TableFunction) {
      selects.callsTableFunction = true;
      Flow arguments =
          new SqlExpressions(selects, scope).value(((TableFunction) item).getFunction());
      graph.steering(Kind.FILTER).from(arguments);
      return new SqlRows().add(Entry.unlisted(arguments));
    }
    throw new Untraceable("it reads from something that is not known");
  }

  /** Returns a table's name as it is written, without quotes. */
  static String fullName(Table table) {
    List<String> parts = new ArrayList<>();
    for (String part : table.getNameParts()) {
      parts.add(0, part == null ? "" : Dialect.unquote(part));
    }
    return String.join(".", parts);
  }
}
