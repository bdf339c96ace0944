package io.emberline.it.tables;

import static io.emberline.it.harness.Figures.onDisk;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.emberline.it.harness.Figures;
import io.emberline.it.harness.Run;
import io.emberline.it.harness.SparkApp;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables of a V2 connector that the agent knows only through Spark's own interfaces. */
class OtherCatalogIT {
  @RegisterExtension static SparkApp spark = SparkApp.with();

  @BeforeEach
  void addCatalog() {
    spark.set("spark.sql.catalog.shelf", MapCatalog.class.getName());
  }

  private static Run run(String statement) {
    return spark.watch(() -> spark.sql(statement)).only();
  }

  @Test
  void writesAreNamedByCatalogAndCountRows() {
    String source = spark.parquet("source", spark.orders());

    Run created =
        run("CREATE TABLE shelf.db.a AS SELECT id, profit gain FROM parquet.`" + source + "`");
    Run appended =
        run(
            "INSERT INTO shelf.db.a SELECT profit, id FROM parquet.`"
                + source
                + "` WHERE id % 10 = 0");

    assertThat(created.reads()).isEqualTo(Map.of(source, onDisk(source)));
    assertThat(created.writes()).isEqualTo(Map.of("db.a", Figures.rowsOnly(1000)));
    assertThat(created.output("db.a").get("namespace").asText()).isEqualTo("shelf");
    assertThat(created.lifecycle("db.a")).isEqualTo("CREATE");
    assertThat(created.jobName()).isEqualTo("test_app.create_table_as_select.db_a");
    assertThat(appended.writes()).isEqualTo(Map.of("db.a", Figures.rowsOnly(100)));
    assertThat(appended.directSources("db.a", "gain")).containsExactly("source.id");
    assertThat(appended.jobName()).startsWith("test_app.append_data").endsWith(".shelf_db_a");
    assertThat(run("INSERT OVERWRITE shelf.db.a VALUES (1, 2)").lifecycle("db.a"))
        .isEqualTo("OVERWRITE");
  }

  @Test
  void statementsChangeTheLifecycle() {
    assertThat(run("CREATE TABLE shelf.db.b (id BIGINT)").lifecycle("db.b")).isEqualTo("CREATE");

    Run altered = run("ALTER TABLE shelf.db.b ADD COLUMN note STRING");
    assertThat(altered.lifecycle("db.b")).isEqualTo("ALTER");
    assertThat(altered.output("db.b").at("/facets/schema").findValuesAsText("name"))
        .containsExactly("id", "note");

    Run renamed = run("ALTER TABLE shelf.db.b RENAME TO db.c");
    assertThat(
            renamed
                .output("db.c")
                .at("/facets/lifecycleStateChange/previousIdentifier/name")
                .asText())
        .isEqualTo("db.b");

    Run dropped = run("DROP TABLE shelf.db.c");
    assertThat(dropped.lifecycle("db.c")).isEqualTo("DROP");
    assertThat(dropped.start().toString()).doesNotContain("lifecycleStateChange");
  }

  @Test
  void tableNamesItselfThroughItsProperties() {
    run(
        "CREATE TABLE shelf.db.d (id BIGINT) TBLPROPERTIES ('openlineage.dataset.namespace' = 'shop://eu', "
            + "'openlineage.dataset.name' = 'orders', 'openlineage.dataset.facets.tier' = '{\"level\": 2}')");

    JsonNode input =
        spark.watch(() -> spark.session().table("shelf.db.d").count()).only().input("orders");

    assertThat(input.get("namespace").asText()).isEqualTo("shop://eu");
    assertThat(input.at("/facets/tier/level").asInt()).isEqualTo(2);
  }
}
