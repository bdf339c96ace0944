package io.emberline.facets.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.SchemaField;
import io.emberline.facets.Volume;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventWriterTest {
  private static final Masking HIDING =
      new Masking() {
        @Override
        public String name(String name) {
          return name.replace("hunter2", "NAME");
        }

        @Override
        public String sql(String sql) {
          return sql.replace("hunter2", "SQL");
        }

        @Override
        public String text(String key, String text) {
          return text.replace("hunter2", key);
        }
      };

  private static final DatasetName ORDERS = DatasetName.of("file", "/orders");
  private static final RunRef RUN = RunRef.of(new UUID(1, 2), "sales", "app.copy");

  private final List<String> shed = new ArrayList<>();

  private static RunEvent event(int columns) {
    List<SchemaField> nested =
        Collections.nCopies(columns, SchemaField.of("inner", "long", null, List.of()));
    List<SchemaField> schema =
        new ArrayList<>(
            Collections.nCopies(columns, SchemaField.of("flat", "long", null, List.of())));
    schema.add(SchemaField.of("outer", "struct", "a comment", nested));
    List<ColumnLineage.Column> lineage = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      lineage.add(
          ColumnLineage.Column.of(
              "c" + i,
              List.of(
                  ColumnSource.of(ORDERS, "id", ColumnSource.Kind.TRANSFORMATION, true, null),
                  ColumnSource.of(ORDERS, "id", ColumnSource.Kind.CONDITIONAL, false, null))));
    }
    Dataset input =
        Dataset.named(ORDERS)
            .volume(Volume.ofRows(OptionalLong.of(7)))
            .locations(List.of("/orders/day=1"))
            .build();
    Dataset output =
        Dataset.named(DatasetName.of("file", "/copy"))
            .schema(schema)
            .symlinks(List.of(DatasetName.of("file:/wh", "db.copy")))
            .facets(
                List.of(
                    StandardFacets.catalog("hive", "hive", "default", "jdbc://db", null),
                    StandardFacets.storage("iceberg", "parquet")))
            .version("3")
            .lifecycle(Lifecycle.RENAME)
            .previousName(ORDERS)
            .volume(Volume.of(7, 8, 9))
            .reports(
                List.of(PlainFacet.of("report", "pkg:x", Map.of("snapshotId", Long.MAX_VALUE - 1))))
            .columnLineage(ColumnLineage.of(lineage, List.of()))
            .build();
    return RunEvent.of(RunEvent.Type.COMPLETE, 1_000, RUN)
        .runFacets(
            List.of(
                StandardFacets.parent(RUN, RUN),
                StandardFacets.processingEngine("3.5", "1"),
                StandardFacets.errorMessage("line\nbreak", null)))
        .jobFacets(
            List.of(
                StandardFacets.streamingJobType(Duration.ofMinutes(1)),
                StandardFacets.sql("SELECT 1"),
                StandardFacets.ownership(Map.of("team", "data"))))
        .inputs(List.of(input))
        .outputs(List.of(output))
        .problems(List.of(Loss.UNKNOWN_SOURCE.of("x")))
        .build();
  }

  private String write(RunEvent event, long limit, String... disabled) {
    return new String(
        new EventWriter("pkg:test", Set.of(disabled), limit)
            .write(event, HIDING, problem -> shed.add(problem.message())),
        StandardCharsets.UTF_8);
  }

  @Test
  void everyStringIsMaskedAccordingToItsKind() {
    Dataset output =
        Dataset.named(DatasetName.of("file", "/hunter2"))
            .schema(List.of(SchemaField.of("hunter2", "string", "hunter2", List.of())))
            .build();
    RunEvent event =
        event(1).toBuilder()
            .outputs(List.of(output))
            .runFacets(
                List.of(
                    PlainFacet.of(
                        "own", "url", Map.of("hunter2", Map.of("notes", List.of("hunter2"))))))
            .build();

    assertThat(write(event, 1_000_000))
        .doesNotContain("hunter2")
        .contains(
            "\"/NAME\"", "\"description\":\"description\"", "\"NAME\":{\"notes\":[\"notes\"]}");
  }

  @Test
  void openLineagesOwnModelReadsEveryStandardFacet() {
    String json = write(event(1), 1_000_000);
    OpenLineage.RunEvent read = OpenLineageClientUtils.runEventFromJson(json);

    OpenLineage.OutputDataset output = read.getOutputs().get(0);
    assertThat(json).doesNotContain("\n").contains("\"snapshotId\":9223372036854775806");
    assertThat(read.getEventTime().toInstant()).isEqualTo(Instant.ofEpochSecond(1));
    assertThat(read.getRun().getFacets().getAdditionalProperties()).isEmpty();
    assertThat(read.getRun().getFacets().getParent().getRoot().getJob().getName())
        .isEqualTo("app.copy");
    assertThat(read.getJob().getFacets().getAdditionalProperties()).isEmpty();
    assertThat(read.getJob().getFacets().getJobType().getEmissionPattern().getWindowDuration())
        .isEqualTo(60);
    assertThat(output.getFacets().getAdditionalProperties()).isEmpty();
    assertThat(output.getFacets().getLifecycleStateChange().getPreviousIdentifier().getName())
        .isEqualTo("/orders");
    assertThat(output.getOutputFacets().getOutputStatistics().getFileCount()).isEqualTo(9);
    assertThat(
            output
                .getFacets()
                .getColumnLineage()
                .getFields()
                .getAdditionalProperties()
                .get("c0")
                .getInputFields())
        .singleElement()
        .satisfies(input -> assertThat(input.getTransformations()).hasSize(2));
    assertThat(shed).isEmpty();
  }

  @Test
  void unmeasuredFiguresAreLeftOut() throws IOException {
    JsonNode event = new ObjectMapper().readTree(write(event(1), 1_000_000));

    assertThat(event.at("/inputs/0/inputFacets/inputStatistics").fieldNames())
        .toIterable()
        .containsExactly("_producer", "_schemaURL", "rowCount");
    assertThat(Volume.of(1, 2, 3).plus(Volume.ofFiles(2, 3))).isEqualTo(Volume.ofFiles(4, 6));
  }

  @Test
  void disabledFacetsAreLeftOut() {
    assertThat(write(event(1), 1_000_000, "SQL", "columnLineage"))
        .doesNotContain("SELECT", "columnLineage")
        .contains("symlinks");
  }

  @ParameterizedTest
  @CsvSource({"90000, inner, columnLineage", "50000, flat, inner", "100, outputStatistics, flat"})
  void oversizedEventShedsInOrderAndSaysSo(int limit, String kept, String lost) {
    String json = write(event(1_000), limit);

    assertThat(json)
        .contains('"' + kept + '"', "inputStatistics", "outputStatistics", "db.copy")
        .doesNotContain('"' + lost + '"');
    assertThat(json.length()).isLessThan(Math.max(limit, 5_000));
    assertThat(shed).singleElement().satisfies(message -> assertThat(json).contains(message));
  }
}
