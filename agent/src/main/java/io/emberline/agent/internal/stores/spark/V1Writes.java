package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Lifecycle;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.InsertIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** Takes {@code DataFrameWriter.save} and INSERT through a V1 source to its connector. */
public final class V1Writes implements Connector {
  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (command instanceof InsertIntoDataSourceCommand) {
      InsertIntoDataSourceCommand insert = (InsertIntoDataSourceCommand) command;
      PlanEndpoint relation = Objects.requireNonNull(Endpoints.in(insert.logicalRelation()));
      return WriteTarget.to(context.read(relation).datasets())
          .storing(insert.query())
          .build()
          .withLifecycle(insert.overwrite() ? Lifecycle.OVERWRITE : null);
    }
    return command instanceof SaveIntoDataSourceCommand
        ? save((SaveIntoDataSourceCommand) command, context)
        : null;
  }

  private static WriteTarget save(SaveIntoDataSourceCommand save, ConnectorContext context) {
    PlanEndpoint endpoint =
        PlanEndpoint.of(PlanEndpoint.Kind.PROVIDER, save.dataSource())
            .withOptions(save.options())
            .schema(save.query().schema())
            .query(save.query())
            .saveMode(save.mode())
            .build();
    WriteTarget own = context.write(endpoint);
    WriteTarget target =
        own.toBuilder()
            .storing(save.query())
            .jobSuffix(own.jobSuffix() != null ? own.jobSuffix() : tableIn(endpoint.options()))
            .build()
            .withLifecycle(save.mode() == SaveMode.Overwrite ? Lifecycle.OVERWRITE : null);
    return save.mode() == SaveMode.Ignore ? target.unlessSkipped() : target;
  }

  /** The job is named after whichever option names a table. */
  private static @Nullable String tableIn(Map<String, String> options) {
    String table = options.get("table");
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (table == null && option.getKey().toLowerCase(Locale.ROOT).endsWith("table")) {
        table = option.getValue();
      }
    }
    return table;
  }
}
