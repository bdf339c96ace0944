package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Lifecycle;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.datasources.InsertIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** Takes what no other connector has: leaves without data, and writes to unknown sinks. */
public final class Remainder implements Connector {
  private static final Set<String> WRITES_NOWHERE =
      Set.of("NoopTable$", "ConsoleTable$", "MemorySink", "ForeachWriterTable", "ForeachBatchSink");

  private static final Member QUERY = Member.method("query");

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    boolean readsData =
        leaf instanceof LogicalRelation || Scala.className(leaf).equals("StreamingRelation");
    return !readsData && isSparks(leaf) ? Source.NONE : null;
  }

  /** Spark's own tables that are left are generators, such as the rate source. */
  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    return table
            .table()
            .getClass()
            .getName()
            .startsWith("org.apache.spark.sql.execution.streaming.")
        ? Source.NONE
        : null;
  }

  @Override
  public @Nullable Sink writeTable(V2Table table, Context context) {
    return isSparks(table.table()) && WRITES_NOWHERE.contains(Scala.className(table.table()))
        ? Sink.NONE
        : null;
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (command instanceof InsertIntoDataSourceCommand) {
      InsertIntoDataSourceCommand insert = (InsertIntoDataSourceCommand) command;
      return Sink.to(context.source(insert.logicalRelation()).datasets())
          .storing(insert.query())
          .build()
          .withLifecycle(insert.overwrite() ? Lifecycle.OVERWRITE : null);
    }
    if (command instanceof SaveIntoDataSourceCommand) {
      Save save = Save.of((SaveIntoDataSourceCommand) command, context);
      context.unknown("sink", save.provider());
      return save.to(List.of()).build();
    }
    if (command instanceof DataWritingCommand) {
      context.unknown("sink", command);
      return Sink.to(List.of()).storing(QUERY.get(command, LogicalPlan.class)).build();
    }
    return null;
  }

  private static boolean isSparks(Object value) {
    return value.getClass().getName().startsWith("org.apache.spark.sql.");
  }
}
