package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.Loss;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.jspecify.annotations.Nullable;

/** Spark's own sources and sinks that are no datasets: generators, collections, the console. */
public final class WithoutDataset implements Connector {
  private static final Set<String> RDDS =
      Set.of(
          "ParallelCollectionRDD",
          "EmptyRDD",
          "EmptyRDDWithPartitions",
          "UnionRDD",
          "RandomRDD",
          "RandomVectorRDD");
  private static final Set<String> SINKS =
      Set.of("NoopTable$", "ConsoleTable$", "MemorySink", "ForeachWriterTable", "ForeachBatchSink");
  private static final Pattern LOGGED_WRITERS = Pattern.compile("Noop|Console|Memory|Foreach");
  private static final Pattern LOGGED_STREAMS =
      Pattern.compile("Rate(?:Stream|PerMicroBatch)|Memory|ForeachBatch|Console|Noop|noop");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    String kind = Scala.className(endpoint.connector());
    boolean isNone =
        endpoint.kind() == PlanEndpoint.Kind.RDD
            // A batch's own sources are named by its plan, also when its frame becomes an RDD.
            ? RDDS.contains(kind) || (endpoint.isStreaming() && kind.equals("DataSourceRDD"))
            : endpoint.kind() == PlanEndpoint.Kind.TABLE
                && endpoint.className().startsWith("org.apache.spark.sql.execution.streaming.");
    return isNone ? ReadSource.NONE : null;
  }

  @Override
  public @Nullable WriteTarget write(PlanEndpoint endpoint, ConnectorContext context) {
    return endpoint.className().startsWith("org.apache.spark.sql.")
            && SINKS.contains(Scala.className(endpoint.connector()))
        ? WriteTarget.NONE
        : null;
  }

  /** Any writing command that is left is one whose target nobody knows. */
  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (!(command instanceof DataWritingCommand)) {
      return null;
    }
    context.unnamed(Loss.UNKNOWN_SINK.of(command.getClass().getName()));
    return WriteTarget.to(List.of()).storing(((DataWritingCommand) command).query()).build();
  }

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    String name = endpoint.className();
    if (endpoint.kind() == LoggedEndpoint.Kind.TABLE && LOGGED_WRITERS.matcher(name).find()) {
      return LoggedUse.NONE.toBuilder()
          .jobSuffix(name.contains("Noop") ? "noop-table" : null)
          .build();
    }
    boolean isNone =
        endpoint.kind() == LoggedEndpoint.Kind.RDD
            ? RDDS.contains(endpoint.text())
            : endpoint.kind() == LoggedEndpoint.Kind.STREAM && LOGGED_STREAMS.matcher(name).find();
    return isNone ? LoggedUse.NONE : null;
  }
}
