package io.emberline.cli.internal.lineage;

import io.emberline.facets.internal.text.Line;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What is upstream and downstream, as a Mermaid flowchart. */
final class Mermaid {
  /** All else is written as an entity, which neither Mermaid nor Markdown reads as markup. */
  private static final Pattern UNSAFE =
      Pattern.compile("[^\\p{L}\\p{N} ./=,-](?<!\\p{Alnum}_(?=\\p{Alnum}))");

  private Mermaid() {}

  static List<Line> of(LineageGraph graph, Spot start, List<Reach> reaches) {
    Map<Spot, String> ids = new LinkedHashMap<>(Map.of(start, "n0"));
    Set<String> arrows = new LinkedHashSet<>();
    for (Reach reach : reaches) {
      for (Link link : reach.links()) {
        ids.putIfAbsent(reach.far(link), "n" + ids.size());
        String note = link.note().isEmpty() ? "" : "|" + quoted(link.note()) + "|";
        arrows.add(
            ids.get(link.from())
                + (link.direct() ? " -->" : " -.->")
                + note
                + " "
                + ids.get(link.to()));
      }
    }
    List<Line> lines = new ArrayList<>(List.of(Line.of("flowchart LR")));
    ids.forEach(
        (spot, id) -> lines.add(Line.of("  " + id + "[" + quoted(spot.label(graph)) + "]")));
    arrows.forEach(arrow -> lines.add(Line.of("  " + arrow)));
    lines.add(Line.of("  style n0 stroke-width:3px"));
    return lines;
  }

  private static String quoted(String text) {
    return '"'
        + UNSAFE.matcher(text).replaceAll(found -> "#" + found.group().codePointAt(0) + ";")
        + '"';
  }
}
