package io.emberline.it.columns;

import static io.emberline.it.columns.RandomQueries.OUTPUTS;
import static io.emberline.it.columns.RandomQueries.STORED;
import static io.emberline.it.columns.RandomQueries.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.it.harness.SparkApp;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Spark itself is the judge: it runs each query again with all but the reported sources changed.
 */
class ColumnLineagePropertyIT {
  private static final int ROWS = 10;

  private final SparkApp spark = SparkApp.with();
  private final Map<String, Dataset<Row>> files = new HashMap<>();

  @BeforeProperty
  void writeTables() {
    spark.set("spark.sql.shuffle.partitions", 1);
    spark.set("spark.sql.leafNodeDefaultParallelism", 1);
    spark.set("spark.sql.adaptive.enabled", false);
    spark.set("spark.sql.codegen.wholeStage", false);
    spark.set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    for (String name : TABLES) {
      files.put(name, spark.read(spark.parquet(name, table(name, Set.of()))));
    }
  }

  @AfterProperty
  void restoreSettings() {
    spark.afterEach(null);
  }

  @Property(
      tries = 30,
      seed = "20260101",
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void aColumnThatIsNoSourceCannotChangeAnOutput(@ForAll long seed) {
    String query = new RandomQueries(seed).query(3);
    String out = spark.path(UUID.randomUUID().toString());
    files.forEach((name, frame) -> frame.createOrReplaceTempView(name));
    Lineage lineage =
        new Lineage(spark.watch(() -> spark.sql(query).write().parquet(out)).only(), out);
    List<Row> original = spark.session().read().parquet(out).collectAsList();

    Map<Set<String>, List<Row>> results = new HashMap<>();
    for (String output : OUTPUTS) {
      Set<String> others = new TreeSet<>();
      TABLES.forEach(table -> STORED.forEach(column -> others.add(table + "." + column)));
      Stream.concat(lineage.of(output).stream(), lineage.ofDataset().stream())
          .forEach(source -> others.remove(source.substring(0, source.indexOf(':'))));
      List<Row> changed = results.computeIfAbsent(others, unused -> runChanging(others, query));

      assertThat(values(changed, output))
          .as("%s of %s, after changing %s", output, query, others)
          .isEqualTo(values(original, output));
      // Lineage that blamed every column would pass too, but would leave nothing to notice.
      Statistics.label("another output changed")
          .collect(OUTPUTS.stream().anyMatch(o -> !values(changed, o).equals(values(original, o))));
    }
    Statistics.label("another output changed")
        .coverage(checker -> checker.check(true).percentage(share -> share > 20));
  }

  private List<Row> runChanging(Set<String> columns, String query) {
    TABLES.forEach(name -> table(name, columns).createOrReplaceTempView(name));
    return spark.sql(query).collectAsList();
  }

  /** Values are few and sometimes null, so that joins match and groups have several rows. */
  private Dataset<Row> table(String name, Set<String> changed) {
    Long[][] rows = new Long[ROWS][STORED.size()];
    StructType schema = new StructType();
    for (int i = 0; i < STORED.size(); i++) {
      String column = name + "." + STORED.get(i);
      Random random = new Random((column + changed.contains(column)).hashCode());
      for (Long[] row : rows) {
        row[i] = random.nextInt(10) == 0 ? null : Long.valueOf(random.nextInt(5));
      }
      schema = schema.add(STORED.get(i), DataTypes.LongType);
    }
    List<Row> data =
        Arrays.stream(rows)
            .map(row -> RowFactory.create((Object[]) row))
            .collect(Collectors.toList());
    return spark.session().createDataFrame(data, schema);
  }

  private static List<String> values(List<Row> rows, String column) {
    return rows.stream()
        .map(row -> String.valueOf(row.get(row.fieldIndex(column))))
        .sorted()
        .collect(Collectors.toList());
  }
}
