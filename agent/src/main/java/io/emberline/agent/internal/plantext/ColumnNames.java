package io.emberline.agent.internal.plantext;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names the columns in a plan's keys. Spark calls a computed key {@code _groupingexpression}, or by
 * its text with any literals in it; such a key is replaced by the columns it was computed from.
 */
final class ColumnNames {
  private static final int MAX_KEYS = 32;
  private static final List<String> GENERATED_PREFIXES =
      List.of("_groupingexpression", "_extract_", "_gen_alias_", "_nondeterministic", "pythonUDF");
  private static final List<String> ORDERS =
      List.of(" ASC NULLS FIRST", " ASC NULLS LAST", " DESC NULLS FIRST", " DESC NULLS LAST");

  private final Deque<LoggedNode> unindexed = new ArrayDeque<>();
  // By the number after the # with which Spark writes a column.
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, String> definitions = new HashMap<>();
  private final Set<String> sourceColumns = new HashSet<>();

  ColumnNames(LoggedNode plan) {
    unindexed.push(plan);
  }

  /** Returns the columns that these expressions use. */
  List<String> in(List<String> expressions) {
    Set<String> found = new LinkedHashSet<>();
    Set<String> seen = new HashSet<>();
    for (String expression : expressions) {
      collect(withoutOrder(expression), found, seen);
    }
    return List.copyOf(found);
  }

  private void collect(String expression, Set<String> found, Set<String> seen) {
    boolean isColumn = isColumn(expression);
    for (int at = expression.indexOf('#'); at >= 0; at = expression.indexOf('#', at + 1)) {
      String id = Arguments.digitsAt(expression, at + 1);
      if (id.isEmpty() || found.size() >= MAX_KEYS || !seen.add(id)) {
        continue;
      }
      String name = isColumn ? expression.substring(0, at) : nameInside(expression, at, id);
      if (isColumnName(name, id)) {
        found.add(name);
      } else if (definitions.containsKey(id)) {
        collect(definitions.get(id), found, seen);
      } else {
        addColumnsNamedIn(name, found);
      }
    }
  }

  private String nameInside(String expression, int at, String id) {
    index();
    return names.getOrDefault(id, Arguments.wordBefore(expression, at));
  }

  private boolean isColumnName(String name, String id) {
    boolean generated = name.isEmpty() || isGenerated(name);
    if (!generated && name.indexOf('(') < 0 && name.indexOf('[') < 0 && !name.startsWith("CASE ")) {
      return true;
    }
    index();
    return sourceColumns.contains(id) || (!generated && isCallOnOneColumn(name));
  }

  /** Whether a name is like {@code sum(profit)}, which is how users know that column. */
  private boolean isCallOnOneColumn(String name) {
    int open = name.indexOf('(');
    return open > 0
        && name.endsWith(")")
        && Arguments.wordBefore(name, open).length() == open
        && isPlainColumn(name.substring(open + 1, name.length() - 1));
  }

  /** An aggregate's description leaves out its results, so only their names say what they are. */
  private void addColumnsNamedIn(String name, Set<String> found) {
    for (int end = 1; end < name.length() && found.size() < MAX_KEYS; end++) {
      char next = name.charAt(end);
      if (!Character.isJavaIdentifierPart(next)
          && next != '('
          && isPlainColumn(Arguments.wordBefore(name, end))) {
        found.add(Arguments.wordBefore(name, end));
      }
    }
  }

  private boolean isPlainColumn(String word) {
    return !word.isEmpty()
        && word.indexOf('(') < 0
        && !isGenerated(word)
        && names.containsValue(word);
  }

  private static boolean isGenerated(String name) {
    for (String prefix : GENERATED_PREFIXES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    // The inputs and results of window functions: _w0, _we0.
    return name.startsWith("_w") && Character.isDigit(name.charAt(name.length() - 1));
  }

  /** Whether an expression is one column, such as {@code id#7L}. */
  private static boolean isColumn(String expression) {
    int at = expression.indexOf('#');
    String id = Arguments.digitsAt(expression, at + 1);
    return at > 0
        && !id.isEmpty()
        && (expression.endsWith("#" + id) || expression.endsWith("#" + id + "L"))
        && expression.lastIndexOf('#') == at;
  }

  private static String withoutOrder(String expression) {
    for (String order : ORDERS) {
      if (expression.endsWith(order)) {
        return expression.substring(0, expression.length() - order.length());
      }
    }
    return expression;
  }

  private void index() {
    while (!unindexed.isEmpty()) {
      LoggedNode step = unindexed.pop();
      step.children().forEach(unindexed::push);
      boolean isScan = step.operation() == Operation.SCAN;
      // A JDBC scan has a bracket in its name, before its columns.
      int open = step.text().indexOf('[', isScan ? Math.max(0, step.name().lastIndexOf(']')) : 0);
      for (String item : new Arguments(step.text()).itemsAt(open)) {
        int alias = item.lastIndexOf(" AS ");
        String column = alias < 0 ? item : item.substring(alias + " AS ".length());
        if (isColumn(column)) {
          int at = column.indexOf('#');
          String id = Arguments.digitsAt(column, at + 1);
          names.putIfAbsent(id, column.substring(0, at));
          if (isScan) {
            sourceColumns.add(id);
          } else if (alias >= 0) {
            definitions.putIfAbsent(id, item.substring(0, alias));
          }
        }
      }
    }
  }
}
