package io.emberline.facets.internal.read;

import io.emberline.facets.RowChanges;
import io.emberline.facets.internal.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names a run as its author would: by what it writes, else by its line, else by what it reads. */
final class RunTitles {
  private static final int STATEMENT_HEAD = 2_000;
  private static final Pattern COMMENT = Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?i)\\s*+(MERGE|UPDATE|DELETE|INSERT|CREATE|REPLACE|ALTER|DROP|TRUNCATE|OPTIMIZE|VACUUM"
              + "|RESTORE|LOAD)\\b");

  /** The DataFrame API has no SQL text, but the job is named after the command. */
  private static final Pattern COMMAND =
      Pattern.compile("(?:execute_)?(?:delta_)?(merge|update|delete|optimize|vacuum|restore)_");

  private RunTitles() {}

  /** The first word of a statement that changes something, such as MERGE. */
  static Optional<String> verb(String sql) {
    String head = sql.substring(0, Math.min(sql.length(), STATEMENT_HEAD));
    return firstWord(STATEMENT, COMMENT.matcher(head).replaceAll(" "));
  }

  static String of(RunRecord run) {
    if (run.application() || !run.spark()) {
      return run.job().name();
    }
    if (!run.outputs().isEmpty()) {
      return verb(run) + " " + names(run.outputs());
    }
    return run.codeLine()
        .map(CodeLine::label)
        .orElseGet(() -> run.inputs().isEmpty() ? run.action() : "read " + names(run.inputs()));
  }

  static String rowChanges(RowChanges changes) {
    List<String> parts = new ArrayList<>();
    addCount(parts, changes.inserted(), "inserted");
    addCount(parts, changes.updated(), "updated");
    addCount(parts, changes.deleted(), "deleted");
    addCount(parts, changes.copied(), "copied");
    return String.join(", ", parts);
  }

  static String verb(RunRecord run) {
    if (run.stream()) {
      return "stream to";
    }
    return run.sqlVerb()
        .or(() -> firstWord(COMMAND, run.action()))
        .or(
            () ->
                run.outputs()
                    .get(0)
                    .lifecycle()
                    .filter(change -> !change.equals("OVERWRITE") && !change.equals("CREATE")))
        .orElse("write");
  }

  private static Optional<String> firstWord(Pattern pattern, String text) {
    Matcher word = pattern.matcher(text);
    return word.lookingAt()
        ? Optional.of(word.group(1).toUpperCase(Locale.ROOT))
        : Optional.empty();
  }

  private static String names(List<DatasetUse> uses) {
    return uses.get(0).shortName() + (uses.size() > 1 ? " and " + (uses.size() - 1) + " more" : "");
  }

  private static void addCount(List<String> into, @Nullable Long rows, String kind) {
    if (rows != null) {
      into.add(Units.number(rows) + " " + kind);
    }
  }
}
