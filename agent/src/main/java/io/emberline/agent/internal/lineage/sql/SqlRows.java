package io.emberline.agent.internal.lineage.sql;

import io.emberline.agent.internal.lineage.columns.Flow;
import io.emberline.agent.internal.lineage.columns.Untraceable;
import io.emberline.facets.DatasetName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table or subquery in SQL text. The text does not list a stored table's columns,
 * so some entries stand for any number of them.
 */
final class SqlRows {
  /** Limits what stars over stars can build. No database allows as many columns. */
  private static final int MAX_ENTRIES = 100_000;

  /** One column, or all the columns of something whose columns are not listed. */
  static final class Entry {
    final @Nullable String name;

    /** For unlisted columns without a table, what all of them are made from, if that is known. */
    final @Nullable Flow value;

    final @Nullable DatasetName table;
    final boolean isUnlisted;

    private Entry(
        @Nullable String name,
        @Nullable Flow value,
        @Nullable DatasetName table,
        boolean isUnlisted) {
      this.name = name;
      this.value = value;
      this.table = table;
      this.isUnlisted = isUnlisted;
    }

    static Entry column(@Nullable String name, Flow value) {
      return new Entry(name, value, null, false);
    }

    static Entry columnsOf(DatasetName table) {
      return new Entry(null, null, table, true);
    }

    static Entry unlisted(@Nullable Flow value) {
      return new Entry(null, value, null, true);
    }
  }

  final List<Entry> entries = new ArrayList<>();
  private final Map<String, Flow> listed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Entry> unlisted = new ArrayList<>();

  SqlRows add(Entry entry) {
    if (entries.size() == MAX_ENTRIES) {
      throw new Untraceable("it has more than " + MAX_ENTRIES + " columns");
    }
    entries.add(entry);
    if (entry.isUnlisted) {
      unlisted.add(entry);
    } else if (entry.name != null && entry.value != null) {
      listed.putIfAbsent(entry.name, entry.value);
    }
    return this;
  }

  SqlRows addAll(SqlRows more) {
    more.entries.forEach(this::add);
    return this;
  }

  @Nullable Flow listed(String name) {
    return listed.get(name);
  }

  List<Entry> unlisted() {
    return unlisted;
  }

  /** Returns the entry at a position of {@code width} columns, unless a star hides which it is. */
  @Nullable Entry at(int position, int width) {
    if (unlisted.isEmpty()) {
      return position < entries.size() ? entries.get(position) : null;
    }
    if (position < entries.indexOf(unlisted.get(0))) {
      return entries.get(position);
    }
    int fromEnd = entries.size() - (width - position);
    boolean isAfterStars =
        fromEnd > entries.lastIndexOf(unlisted.get(unlisted.size() - 1))
            && fromEnd < entries.size();
    return isAfterStars ? entries.get(fromEnd) : null;
  }
}
