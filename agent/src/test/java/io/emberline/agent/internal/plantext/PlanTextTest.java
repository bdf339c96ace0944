package io.emberline.agent.internal.plantext;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanTextTest {
  private static final String LONG = "s3://shop/" + "orders/".repeat(20) + "2026";

  @Test
  void readsWholeListsOfEverySpark() {
    for (String index : List.of("InMemoryFileIndex", "InMemoryFileIndex(2 paths)")) {
      PathList list = PathList.parse(index + "[s3://a/b, c [d], hdfs://e/f]", true);

      assertThat(list.paths()).containsExactly("s3://a/b, c [d]", "hdfs://e/f");
      assertThat(list.isWhole()).isTrue();
    }
  }

  @Test
  void neverTakesAPieceOfAPathForAPath() {
    String whole = "InMemoryFileIndex(2 paths)[s3://shop/orders, s3://shop/returns]";
    for (int end = whole.indexOf('[') + 1; end < whole.length(); end++) {
      PathList cut = PathList.parse(whole.substring(0, end) + "...", true);

      assertThat(cut.paths()).as(whole.substring(0, end)).isSubsetOf("s3://shop/orders");
      assertThat(cut.isWhole()).isFalse();
    }
  }

  @Test
  void takesACutPathFromTheDescriptionOnlyIfOneFits() {
    PathList cut =
        PathList.parse("InMemoryFileIndex(1 paths)[" + LONG.substring(0, 70) + "...", true);
    String one = "\nLocation: InMemoryFileIndex [" + LONG + "]";

    assertThat(new PlanDescription(one).completed(cut).paths()).containsExactly(LONG);
    assertThat(new PlanDescription(one + one.replace("2026", "2027")).completed(cut).paths())
        .isEmpty();
  }

  @Test
  void longListOfSpark31IsWholeOnlyIfTheDescriptionCountsNoMore() {
    PathList listed = PathList.parse("InMemoryFileIndex[" + LONG + "]", true);
    String location = "\nLocation: InMemoryFileIndex [" + LONG;

    assertThat(listed.isWhole()).isFalse();
    assertThat(new PlanDescription(location + "]").completed(listed).isWhole()).isTrue();
    assertThat(new PlanDescription(location + ", ... 4 entries]").completed(listed).count())
        .isEqualTo(5);
  }

  @Test
  void leavesOutWhatSparkHasRedacted() {
    assertThat(
            PathList.parse("InMemoryFileIndex(1 paths)[s3://a/*********(redacted)]", true).paths())
        .isEmpty();
    for (String options :
        List.of(
            "[url=*********(redacted), path=/a, b]",
            "Map(url -> *********(redacted), path -> /a, b)")) {
      assertThat(Arguments.options(options)).isEqualTo(Map.of("path", "/a, b"));
    }
  }

  @Test
  void readsTableNamesWithAndWithoutTheirCatalog() {
    assertThat(TableId.parse("`spark_catalog`.`shop`.`orders`"))
        .isEqualTo(TableId.parse("shop.orders"));
    assertThat(TableId.parse("lake.eu.shop.orders").inCatalog()).isEqualTo("eu.shop.orders");
    assertThat(TableId.parse("Project [id#1]")).isNull();
  }
}
