package io.emberline.agent.internal.lineage.columns;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.facets.ColumnLineage;
import io.emberline.facets.ColumnSource;
import io.emberline.facets.ColumnSource.Kind;
import io.emberline.facets.DatasetName;
import io.emberline.facets.Problem;
import io.emberline.settings.internal.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.Test;
import scala.Option;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Plans of a size that Spark itself could not analyze in a test, built by hand. */
class ColumnTracerTest {
  private static final DatasetName TABLE = DatasetName.of("db", "t");

  private final Problems problems = new Problems();
  private final Attribute a = column("a");
  private final Attribute b = column("b");
  private List<DatasetName> datasets = List.of(TABLE);

  @Test
  void followsASharedPlanOnceHoweverManyPathsLeadToIt() {
    LogicalPlan plan = table(List.of(a));
    for (int i = 0; i < 200; i++) {
      plan = new Union(seq(List.of(plan, plan)), false, false);
    }

    assertThat(trace(plan).columns().get(0).sources()).containsExactly(source("a", Kind.IDENTITY));
  }

  @Test
  void followsADeepExpressionWithSharedParts() {
    Expression expression = a;
    for (int i = 0; i < 50_000; i++) {
      expression = new BitwiseXor(expression, expression);
    }

    assertThat(trace(select(List.of(expression), List.of(a))).columns().get(0).sources())
        .containsExactly(source("a", Kind.TRANSFORMATION));
  }

  @Test
  void followsADeepPlan() {
    assertThat(trace(filters(50_000)).dataset()).containsExactly(source("b", Kind.FILTER));
  }

  @Test
  void shedsAPlanPastTheLimitOfNodes() {
    assertThat(trace(filters(100_000))).isNull();
    assertThat(problems.all())
        .extracting(Problem::message)
        .containsExactly("Column lineage is left out: the plan has more than 100000 nodes");
  }

  @Test
  void tracesTenThousandColumns() {
    List<Attribute> columns = columns(10_000);
    List<Expression> mixed = new ArrayList<>();
    columns.forEach(column -> mixed.add(new BitwiseXor(column, columns.get(0))));

    assertThat(trace(select(mixed, columns)).columns().get(9_999).sources())
        .containsExactly(source("c9999", Kind.TRANSFORMATION), source("c0", Kind.TRANSFORMATION));
  }

  @Test
  void shedsLineageWithTooManySources() {
    datasets =
        IntStream.range(0, 500)
            .mapToObj(i -> DatasetName.of("db", "t" + i))
            .collect(Collectors.toList());

    assertThat(trace(table(columns(500)))).isNull();
    assertThat(problems.all())
        .extracting(Problem::message)
        .singleElement()
        .asString()
        .contains("200000 sources");
  }

  @Test
  void honoursTheUsersLimitOfColumns() {
    assertThat(trace(table(List.of(a, b)), "schemaSizeLimit", "1")).isNull();
    assertThat(problems.all())
        .extracting(Problem::message)
        .singleElement()
        .asString()
        .contains("schemaSizeLimit");
  }

  @Test
  void repeatsSteeringColumnsUnderEachColumnWhenAsked() {
    ColumnLineage lineage = trace(filters(1), "datasetLineageEnabled", "false");

    assertThat(lineage.dataset()).isEmpty();
    assertThat(lineage.columns().get(0).sources())
        .containsExactly(source("a", Kind.IDENTITY), source("b", Kind.FILTER));
  }

  @Test
  void describesExpressionsWhenAsked() {
    LogicalPlan plan = select(List.of(new BitwiseXor(a, b)), List.of(a, b));

    assertThat(trace(plan, "descriptionsEnabled", "true").columns().get(0).sources())
        .extracting(ColumnSource::description)
        .containsExactly("(a ^ b)", "(a ^ b)");
  }

  private ColumnLineage trace(LogicalPlan plan) {
    return trace(plan, "descriptionsEnabled", "false");
  }

  private ColumnLineage trace(LogicalPlan plan, String key, String value) {
    Leaves leaves =
        new Leaves() {
          @Override
          public List<DatasetName> datasets(LogicalPlan leaf) {
            return datasets;
          }

          @Override
          public ColumnLineage lineage(LogicalPlan leaf) {
            return null;
          }
        };
    Settings settings =
        Settings.load(Map.of("spark.openlineage.columnLineage." + key, value), Map.of());
    return new ColumnTracer(leaves, ColumnOptions.from(settings), problems).trace(plan, null);
  }

  private LogicalPlan filters(int depth) {
    LogicalPlan plan = table(List.of(a, b));
    for (int i = 0; i < depth; i++) {
      plan = new Filter(new IsNull(b), plan);
    }
    return plan;
  }

  private static LogicalPlan select(List<Expression> expressions, List<Attribute> from) {
    List<NamedExpression> named = new ArrayList<>();
    for (Expression expression : expressions) {
      named.add(
          new Alias(
              expression,
              "out" + named.size(),
              NamedExpression.newExprId(),
              seq(List.of()),
              Option.empty(),
              seq(List.of())));
    }
    return new Project(seq(named), table(from));
  }

  private static LogicalPlan table(List<Attribute> columns) {
    return new LocalRelation(seq(columns), seq(List.of()), false);
  }

  private static List<Attribute> columns(int count) {
    return IntStream.range(0, count).mapToObj(i -> column("c" + i)).collect(Collectors.toList());
  }

  private static Attribute column(String name) {
    return new AttributeReference(
        name,
        DataTypes.LongType,
        true,
        Metadata.empty(),
        NamedExpression.newExprId(),
        seq(List.of()));
  }

  private static ColumnSource source(String field, Kind kind) {
    return ColumnSource.of(TABLE, field, kind, false, null);
  }

  private static <T> Seq<T> seq(List<T> items) {
    return JavaConverters.asScalaBuffer(items).toList();
  }
}
