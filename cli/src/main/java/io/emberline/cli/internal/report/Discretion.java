package io.emberline.cli.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.emberline.cli.internal.input.Event;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Takes the literals of statements out of an event, wherever they are quoted. It changes the event
 * before anything else reads it, so that no part of the page can have them.
 */
final class Discretion implements Consumer<Event> {
  /** A shorter literal could be any count in an error, so it must be quoted or compared there. */
  private static final int SHORTEST_RECOGNISED = 4;

  private static final int REMEMBERED_LITERALS = 1_000;

  /** Some senders name a job after a database query. */
  private static final Pattern QUERY_IN_NAME =
      Pattern.compile("(?is)(?<=\\.)[\\W_]*+select[\\W_].*from.*");

  private static final Pattern QUOTES_ERROR =
      Pattern.compile("\\w(?:Exception|Error)\\b|\\[[A-Z_.]++]");

  private final GeneratedColumns columns = new GeneratedColumns();

  /** Of the statements that failed lately, whose errors their applications may repeat. */
  private final Queue<String> literals = EvictingQueue.create(REMEMBERED_LITERALS);

  @Override
  public void accept(Event event) {
    JsonNode json = event.json();
    JsonNode facets = json.at("/run/facets");
    List<JsonNode> findings =
        Streams.stream(facets.at("/emberline_stages/findings"))
            .filter(finding -> QUOTES_ERROR.matcher(finding.path("message").asText()).find())
            .collect(Collectors.toList());
    boolean hasErrors = facets.has("errorMessage") || !findings.isEmpty();
    change(
        json.at("/job/facets/sql"),
        "query",
        sql -> SqlLiterals.masked(sql, hasErrors ? this::remember : literal -> {}));
    change(json.path("job"), "name", name -> QUERY_IN_NAME.matcher(name).replaceFirst("query"));
    change(facets.path("emberline_origin"), "description", SqlLiterals::maskedInProse);
    change(facets.path("spark_jobDetails"), "jobDescription", SqlLiterals::maskedInProse);
    change(facets.path("errorMessage"), "message", this::outline);
    change(facets.path("errorMessage"), "stackTrace", this::outline);
    facets.at("/extractionError/errors").forEach(gap -> change(gap, "errorMessage", this::outline));
    findings.forEach(finding -> change(finding, "message", this::withoutLiterals));
    for (JsonNode dataset : Iterables.concat(json.path("inputs"), json.path("outputs"))) {
      dataset
          .findValues("icebergScanReport")
          .forEach(scan -> change(scan, "filterDescription", Discretion::maskedFilter));
      dataset.findValues("subset").forEach(Discretion::maskComparisons);
    }
    columns.renameIn(json);
  }

  private void remember(String literal) {
    if (!literal.isBlank() && !literals.contains(literal)) {
      literals.add(literal);
    }
  }

  private String outline(String error) {
    return ErrorOutline.of(error, this::withoutLiterals);
  }

  private String withoutLiterals(String line) {
    String masked = SqlLiterals.maskedInProse(line);
    for (String literal : literals) {
      if (masked.contains(literal)) {
        String before = literal.length() < SHORTEST_RECOGNISED ? "(?<=['\"]|[=<>] )" : "(?<!\\w)";
        masked = masked.replaceAll(before + Pattern.quote(literal) + "(?!\\w)", SqlLiterals.MASK);
      }
    }
    return masked;
  }

  /** Iceberg quotes a column's name as it does a string. */
  private static String maskedFilter(String filter) {
    return SqlLiterals.masked(filter.replaceAll("ref\\(name=\"([^\"`]*+)\"\\)", "`$1`"));
  }

  private static void maskComparisons(JsonNode condition) {
    if (condition.path("type").asText().equals("compare")) {
      condition
          .findParents("value")
          .forEach(operand -> ((ObjectNode) operand).put("value", SqlLiterals.MASK));
    }
    condition.forEach(Discretion::maskComparisons);
  }

  private static void change(JsonNode object, String field, UnaryOperator<String> how) {
    if (object.path(field).isTextual()) {
      ((ObjectNode) object).put(field, how.apply(object.path(field).asText()));
    }
  }
}
