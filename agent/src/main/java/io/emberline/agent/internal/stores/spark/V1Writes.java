package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.Place;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.Loss;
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
            .jobSuffix(jobSuffix(own.jobSuffix(), endpoint))
            .build()
            .withLifecycle(lifecycleOf(endpoint));
    return save.mode() == SaveMode.Ignore ? target.unlessSkipped() : target;
  }

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    if (endpoint.command().equals("InsertIntoDataSourceCommand")) {
      return LoggedUse.namedLater().needsJob(true).build();
    }
    if (!endpoint.command().equals("SaveIntoDataSourceCommand")) {
      return null;
    }
    LoggedPlace save = (LoggedPlace) endpoint;
    LoggedPlace sink =
        new LoggedPlace(
            save.context, LoggedEndpoint.Kind.PROVIDER, save.arguments.part(0), save.text());
    LoggedUse own = save.context.ask(sink);
    if (own == null) {
      String provider = sink.className().replaceFirst(".*\\.", "");
      own =
          LoggedUse.unknown(
                  Loss.NO_LOGGED_SINK.of(provider.matches("\\w+") ? provider : "a data source"))
              .build();
    }
    return own.toBuilder()
        .jobSuffix(jobSuffix(own.jobSuffix(), sink))
        .lifecycle(lifecycleOf(sink))
        .needsJob(true)
        .build();
  }

  private static @Nullable Lifecycle lifecycleOf(Place sink) {
    return sink.saveMode() == SaveMode.Overwrite ? Lifecycle.OVERWRITE : null;
  }

  /** Unless its connector says otherwise, the job is named after whichever option names a table. */
  private static @Nullable String jobSuffix(@Nullable String own, Place sink) {
    Map<String, String> options = sink.options();
    String table = own != null ? own : options.get("table");
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (table == null && option.getKey().toLowerCase(Locale.ROOT).endsWith("table")) {
        table = option.getValue();
      }
    }
    return table;
  }
}
