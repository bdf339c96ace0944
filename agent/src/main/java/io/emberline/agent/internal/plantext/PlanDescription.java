package io.emberline.agent.internal.plantext;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The plan as {@code explain} prints it. It has what the nodes' own text lacks: the arguments of
 * commands, and the first path of each scan in full.
 */
public final class PlanDescription {
  private static final Pattern LOCATION = Pattern.compile("\nLocation: ([^\n]++)");

  private final String text;
  private @Nullable Set<PathList> locations;

  public PlanDescription(@Nullable String text) {
    this.text = Objects.requireNonNullElse(text, "");
  }

  /** Returns a node's arguments from wherever they stand; empty ones if nowhere. */
  public Arguments argumentsOf(LoggedNode node) {
    if (node.text().length() > node.name().length() + 1 && node.text().startsWith(node.name())) {
      return new Arguments(node.text().substring(node.name().length()).strip());
    }
    String kind = Pattern.quote(node.kind());
    // Since Spark 3.1 a node is a numbered block of lines. Before, it was one line of a tree.
    Matcher block =
        Pattern.compile("\n\\(\\d+\\) (?:Execute )?" + kind + " *\n(?:[^\n]++\n){0,3}?Arguments: ")
            .matcher(text);
    if (block.find()) {
      return upTo("\n\n", block.end());
    }
    Matcher line = Pattern.compile("(?m)^[ :+-]*+" + kind + " (?!\\(\\d+\\)$)").matcher(text);
    return line.find() ? upTo("\n", line.end()) : new Arguments("");
  }

  private Arguments upTo(String ending, int start) {
    int end = text.indexOf(ending, start);
    return new Arguments(text.substring(start, end < 0 ? text.length() : end).strip());
  }

  /** Fills in a cut list, if just one scan of this plan fits what is left of it. */
  public PathList completed(PathList cut) {
    if (cut.isWhole()) {
      return cut;
    }
    Set<PathList> fitting = new LinkedHashSet<>();
    for (PathList listed : locations()) {
      if (cut.agreesWith(listed)) {
        fitting.add(cut.completedBy(listed));
      }
    }
    return fitting.size() == 1 ? fitting.iterator().next() : cut;
  }

  private Set<PathList> locations() {
    if (locations == null) {
      locations = new LinkedHashSet<>();
      for (Matcher line = LOCATION.matcher(text); line.find(); ) {
        // With a space before it, the list is the first path and the count of the others.
        PathList listed = PathList.parse(line.group(1), !line.group(1).matches("\\S+ \\[.*"));
        if (listed != null) {
          locations.add(listed);
        }
      }
    }
    return locations;
  }

  /** Returns the id of the RDD behind a scan of one, or null if the text does not say. */
  public @Nullable Integer rddBehind(LoggedNode scan) {
    Matcher column = Pattern.compile("\\[([^,\\]]*)").matcher(scan.text());
    if (!column.find()) {
      return null;
    }
    Matcher rdd =
        Pattern.compile(
                "\nArguments: \\["
                    + Pattern.quote(column.group(1))
                    + "[^\n]*?RDD\\[(\\d{1,9})] at ")
            .matcher(text);
    Set<Integer> ids = new LinkedHashSet<>();
    rdd.results().forEach(match -> ids.add(Integer.valueOf(match.group(1))));
    return ids.size() == 1 ? ids.iterator().next() : null;
  }
}
