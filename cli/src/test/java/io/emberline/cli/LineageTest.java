package io.emberline.cli;

import static io.emberline.cli.Sample.action;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Lists;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineageTest {
  private static final String LOG = log();

  private static String log() {
    Sample clean =
        action("COMPLETE", "a", 1)
            .reads("/landing/orders_2026-03-01.csv")
            .writes("/warehouse/shop.db/orders");
    clean
        .ofDataset("/facets/symlinks")
        .withArray("identifiers")
        .addObject()
        .put("namespace", "hive")
        .put("name", "shop.orders")
        .put("type", "TABLE");
    link(
        clean.ofDataset("/facets/columnLineage/fields/amount").withArray("inputFields"),
        "/landing/orders_2026-03-01.csv",
        "cents",
        "DIRECT",
        "TRANSFORMATION");
    Sample sum =
        action("COMPLETE", "b", 2).reads("/warehouse/shop.db/orders").writes("/gold/revenue");
    link(
        sum.ofDataset("/facets/columnLineage/fields/total").withArray("inputFields"),
        "/warehouse/shop.db/orders",
        "amount",
        "DIRECT",
        "AGGREGATION");
    link(
        sum.ofDataset("/facets/columnLineage").withArray("dataset"),
        "/warehouse/shop.db/orders",
        "status",
        "INDIRECT",
        "FILTER");
    Sample export = action("COMPLETE", "c", 3).reads("/gold/revenue").writes("/exports/revenue");
    Sample sameJob = action("COMPLETE", "d", 4).reads("/landing/clicks").writes("/gold/funnel");
    sameJob.at("/job").put("name", "nightly.c");
    return Sample.log(clean, sum, export, sameJob);
  }

  private static void link(
      ArrayNode links, String dataset, String column, String type, String subtype) {
    links
        .addObject()
        .put("namespace", "file")
        .put("name", dataset)
        .put("field", column)
        .putArray("transformations")
        .addObject()
        .put("type", type)
        .put("subtype", subtype);
  }

  private static Invocation lineage(Object... arguments) {
    return Invocation.piping(LOG, Lists.asList("lineage", arguments).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop.orders",
        "SHOP.Orders",
        "orders",
        "shop.db/orders/",
        "file:///warehouse/shop.db/orders"
      })
  void drawsBothDirectionsFromRunsAndNotFromJobNames(String name) {
    assertThat(lineage(name).out().lines())
        .containsExactly(
            "shop.orders  /warehouse/shop.db/orders",
            "",
            "Upstream",
            "  `- landing/orders_{date}.csv  [nightly]",
            "",
            "Downstream",
            "  `- gold/revenue  [nightly]",
            "     `- exports/revenue  [nightly]");
  }

  @Test
  void followsAColumn() {
    assertThat(lineage("gold/revenue.total").out())
        .contains(
            "|- shop.orders.amount  [aggregation]",
            "|  `- landing/orders_{date}.csv.cents  [transformation]",
            "`- shop.orders.status  [filter]");
    assertThat(lineage("orders_2026-04-09.csv.cents").out()).contains("   `- gold/revenue.total");
  }

  @Test
  void aColumnInAFilterBearsOnAllThatFollows() {
    assertThat(lineage("shop.orders.status").out())
        .contains("`- gold/revenue (all rows)  [filter]", "   `- exports/revenue");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "revenue | could be any of these; give more of the name: /exports/revenue, /gold/revenue",
        "funel | the nearest are gold/funnel",
        "shop.orders.price | shop.orders has amount, status"
      })
  void saysWhatCouldBeMeant(String name, String words) {
    Invocation lineage = lineage(name);

    assertThat(lineage.err()).contains(words);
    assertThat(lineage.exitCode()).isEqualTo(2);
  }

  @Test
  void printsJsonToADepth() {
    JsonNode json = Nights.parse(lineage("orders_{date}.csv", "--json", "--depth=2").out());

    assertThat(json.get("downstream").findValuesAsText("name"))
        .containsExactly("/warehouse/shop.db/orders", "/gold/revenue");
    assertThat(json.get("upstream")).isEmpty();
    assertThat(json.at("/edges/1/to/name").asText()).isEqualTo("/gold/revenue");
  }

  @Test
  void aCycleEndsAndNamesStayTextInMermaid() {
    String log =
        Sample.log(
            action("COMPLETE", "a", 1).reads("/a_b").writes("/\"]<b>"),
            action("COMPLETE", "b", 2).reads("/\"]<b>").writes("/a_b"));

    assertThat(Invocation.piping(log, "lineage", "a_b").out().lines()).hasSize(9);
    assertThat(Invocation.piping(log, "lineage", "a_b", "--format=mermaid").out().lines())
        .contains(
            "flowchart LR",
            "  n0[\"a_b\"]",
            "  n1[\"#34;#93;#60;b#62;\"]",
            "  n0 -->|\"nightly\"| n1",
            "  n1 -->|\"nightly\"| n0");
  }
}
