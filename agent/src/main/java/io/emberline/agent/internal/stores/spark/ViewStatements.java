package io.emberline.agent.internal.stores.spark;

import io.emberline.agent.internal.lineage.catalog.LoggedTables;
import io.emberline.agent.internal.lineage.logged.LoggedPlace;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import io.emberline.agent.spi.Naming;
import io.emberline.agent.spi.WriteResult;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.Facet;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.Loss;
import io.emberline.facets.internal.SchemaUrls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.AlterTableEvent;
import org.apache.spark.sql.catalyst.catalog.CreateTableEvent;
import org.apache.spark.sql.catalyst.catalog.DropTableEvent;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogEvent;
import org.apache.spark.sql.catalyst.catalog.RenameTableEvent;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.command.AlterViewAsCommand;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A stored view is a dataset, named by its catalog. Defining it leads from its tables to it. */
public final class ViewStatements implements Connector {
  private static final Accessor COLUMNS =
      Accessor.method(CreateViewCommand.class, "userSpecifiedColumns");

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    if (command instanceof AlterViewAsCommand) {
      AlterViewAsCommand alter = (AlterViewAsCommand) command;
      return define(alter.name(), alter.query(), List.of(), context);
    }
    if (!(command instanceof CreateViewCommand)
        || !Scala.className(((CreateViewCommand) command).viewType()).equals("PersistedView$")) {
      return null;
    }
    CreateViewCommand create = (CreateViewCommand) command;
    List<String> columns = new ArrayList<>();
    COLUMNS
        .list(create, Object.class)
        .forEach(column -> columns.add((String) ((Tuple2<?, ?>) column)._1()));
    return define(create.name(), create.plan(), columns, context);
  }

  @Override
  public @Nullable LoggedUse logged(LoggedEndpoint endpoint, Naming naming) {
    if (!endpoint.command().equals("CreateViewCommand")
        || !endpoint.text().contains("PersistedView")) {
      return null;
    }
    TableIdentifier view = LoggedPlace.parseTable(((LoggedPlace) endpoint).arguments.part(0));
    String name = view == null ? "a view" : "the view " + LoggedTables.shown(view);
    return LoggedUse.unknown(Loss.NO_LOGGED_VIEW.of(name)).unmetered().build();
  }

  /** A temporary view, or one that IF NOT EXISTS has left alone, causes no event in the catalog. */
  private static WriteTarget define(
      TableIdentifier name, LogicalPlan query, List<String> columns, ConnectorContext context) {
    return WriteTarget.namedLater()
        .meter(
            result -> {
              Lifecycle change = changeIn(result);
              return change == null && !result.hasFailed()
                  ? List.of()
                  : List.of(
                      view(name, context)
                          .schema(context.schema(Plans.storedSchema(query, columns)))
                          .lifecycle(change)
                          .build());
            })
        .storing(query)
        .columnNames(columns.isEmpty() ? null : columns)
        .jobSuffix(context.jobSuffix(name))
        .build();
  }

  /** For dropping or renaming a view, and changing its properties. */
  static WriteTarget change(LogicalPlan command, TableIdentifier name, ConnectorContext context) {
    return WriteTarget.namedLater()
        .meter(
            result -> {
              Lifecycle change = changeIn(result);
              if (change != Lifecycle.RENAME) {
                return change == null
                    ? List.of()
                    : List.of(view(name, context).lifecycle(change).build());
              }
              String newName = ((AlterTableRenameCommand) command).newName().table();
              return List.of(
                  view(TableIdentifier.apply(newName, name.database()), context)
                      .lifecycle(change)
                      .previousName(view(name, context).build().name())
                      .build());
            })
        .build();
  }

  private static Dataset.Builder view(TableIdentifier name, ConnectorContext context) {
    Dataset.Builder view = context.tables().byName(name);
    List<Facet> facets = new ArrayList<>(view.build().facets());
    facets.add(
        PlainFacet.of(
            "datasetType",
            SchemaUrls.standard("1-0-1", "DatasetTypeDatasetFacet"),
            Map.of("datasetType", "VIEW")));
    return view.facets(facets);
  }

  /** Spark replaces a view by dropping it and creating it again. */
  private static @Nullable Lifecycle changeIn(WriteResult result) {
    Lifecycle change = null;
    for (ExternalCatalogEvent event : result.catalogEvents()) {
      if (event instanceof CreateTableEvent) {
        change = change == Lifecycle.DROP ? Lifecycle.OVERWRITE : Lifecycle.CREATE;
      } else if (event instanceof DropTableEvent) {
        change = Lifecycle.DROP;
      } else if (event instanceof RenameTableEvent) {
        change = Lifecycle.RENAME;
      } else if (event instanceof AlterTableEvent && change == null) {
        change = Lifecycle.ALTER;
      }
    }
    return change;
  }
}
