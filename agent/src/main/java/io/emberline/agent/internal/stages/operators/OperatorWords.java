package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.agent.internal.plantext.ScanNames;
import io.emberline.agent.internal.stages.scheduler.StageShape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Says what plan nodes do in a few words, which name datasets, columns and functions only. */
public final class OperatorWords {
  private static final int MAX_OPERATORS = 12;
  private static final int MAX_KEYS = 4;
  private static final int MAX_LENGTH = 120;

  private OperatorWords() {}

  static List<String> of(List<LoggedNode> steps) {
    Set<String> words = new LinkedHashSet<>();
    for (int i = 0; i < steps.size() && words.size() < MAX_OPERATORS; i++) {
      String said = of(steps.get(i));
      if (!said.isEmpty()) {
        words.add(
            said.length() > MAX_LENGTH
                ? said.substring(0, said.offsetByCodePoints(MAX_LENGTH, -1)) + "..."
                : said);
      }
    }
    return List.copyOf(words);
  }

  /** An RDD's scope is the method that made it, such as {@code reduceByKey}. */
  static List<String> ofRdds(Set<String> scopes) {
    List<String> words = new ArrayList<>();
    for (String scope : scopes) {
      boolean isMethod = Character.isLowerCase(scope.charAt(0)) && scope.indexOf(' ') < 0;
      if ((isMethod || scope.equals("Python")) && words.size() < MAX_OPERATORS) {
        words.add(scope);
      }
    }
    return List.copyOf(words);
  }

  /** Lists the first few names: {@code a, b, c, d and 2 more}. */
  public static String listed(List<String> names) {
    return listed(names, ", ");
  }

  public static String listed(List<String> names, String separator) {
    String first = String.join(separator, names.subList(0, Math.min(MAX_KEYS, names.size())));
    return names.size() > MAX_KEYS ? first + " and " + (names.size() - MAX_KEYS) + " more" : first;
  }

  private static String of(LoggedNode step) {
    String name = step.name();
    Operation operation = step.operation();
    if (operation == Operation.SCAN) {
      String source = ScanNames.of(step);
      return source.isEmpty() ? "" : "scan " + source;
    } else if (operation == Operation.CACHE_SCAN) {
      return "scan a cache";
    } else if (StageShape.isPython(name)) {
      return ("Python " + listed(new Arguments(step.text()).calls())).strip();
    } else if (operation == Operation.JOIN) {
      return withKeys(name.contains("Broadcast") ? "broadcast join" : "join", " on ", step);
    } else if (operation == Operation.AGGREGATE) {
      return withKeys("aggregate", " by ", step);
    } else if (operation == Operation.WINDOW) {
      return "window";
    } else if (name.endsWith("Sort") && step.text().contains("], true")) {
      return withKeys("sort", " by ", step);
    } else if (name.endsWith("TakeOrderedAndProject")) {
      return withKeys("top rows", " by ", step);
    } else if (name.endsWith("Generate")) {
      return "explode";
    }
    return operation == Operation.OTHER && name.endsWith("Coalesce")
        ? "coalesce"
        : name.equals("Range") ? "range" : "";
  }

  private static String withKeys(String verb, String preposition, LoggedNode step) {
    List<String> keys = step.keys();
    return keys.isEmpty() ? verb : verb + preposition + listed(keys);
  }
}
