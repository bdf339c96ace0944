package io.emberline.agent.internal.connectors.delta;

import io.emberline.agent.internal.connectors.Connector;
import io.emberline.agent.internal.connectors.Context;
import io.emberline.agent.internal.connectors.Moment;
import io.emberline.agent.internal.connectors.Sink;
import io.emberline.agent.internal.connectors.Source;
import io.emberline.agent.internal.connectors.V2Table;
import io.emberline.agent.internal.connectors.files.FileTally;
import io.emberline.agent.internal.spark.Member;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.Dataset;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** Delta tables by path and by name. Delta's reads of its own log are no datasets. */
public final class DeltaConnector implements Connector {
  private static final String LOG_FOLDER = "/_delta_log/";
  private static final Member VERSION = Member.method("version");
  private static final Member DATA_SOURCE = Member.method("dataSource");

  @Override
  public @Nullable Object before(Moment moment) {
    boolean mayCommit =
        moment.commands().get(0) instanceof Command
            || Scala.className(moment.plan()).equals("WriteToMicroBatchDataSourceV1");
    // Delta refuses to work in a session without a catalog of its own.
    return mayCommit
            && moment.isLive()
            && moment.session().sessionState().conf().contains("spark.sql.catalog.spark_catalog")
        ? Window.open(moment)
        : null;
  }

  @Override
  public @Nullable Object after(Moment moment) {
    if (moment.isLive()) {
      Window.close(moment);
    }
    return DeltaTable.isDeltas(moment.plan())
        ? DeltaCommands.convertedTable(moment)
        : DeltaCreations.after(moment);
  }

  @Override
  public @Nullable Source source(LogicalPlan leaf, Context context) {
    if (Scala.className(leaf).equals("StreamingRelation")) {
      return watch(leaf, context);
    }
    if (leaf instanceof LogicalRDD) { // Delta names the state that it caches after the log
      String name = ((LogicalRDD) leaf).rdd().name();
      return name != null && name.startsWith("Delta ") && name.endsWith("/_delta_log")
          ? Source.NONE
          : null;
    }
    if (!(leaf instanceof LogicalRelation)) {
      return null;
    }
    LogicalRelation relation = (LogicalRelation) leaf;
    Object holder = DeltaTable.holderIn(relation);
    if (!DeltaTable.isDeltas(holder)) {
      return null;
    }
    if (Scala.className(holder).equals("DeltaLogFileIndex")) {
      return Source.NONE;
    }
    Dataset dataset =
        DeltaTable.held(holder, Scala.orNull(relation.catalogTable()), context)
            .dataset(relation.relation().schema(), context);
    // Only an index that is fixed to a snapshot knows the version read.
    boolean isFixed = !leaf.isStreaming() && !Scala.className(holder).equals("TahoeLogFileIndex");
    Object version = isFixed ? VERSION.find(holder) : null;
    List<Dataset> read =
        List.of(
            dataset.toBuilder()
                .version(version == null || (Long) version < 0 ? null : version.toString())
                .build());
    return Source.of(List.of(dataset), scan -> FileTally.measure(scan, read, null));
  }

  private static @Nullable Source watch(LogicalPlan leaf, Context context) {
    DataSource source = DATA_SOURCE.get(leaf, DataSource.class);
    String path = context.hidingSecrets(Scala.options(source.options())).get("path");
    CatalogTable entry = Scala.orNull(source.catalogTable());
    if (!source.providingClass().getName().startsWith(DeltaTable.PACKAGE)
        || (path == null && entry == null)) {
      return null;
    }
    DeltaTable table =
        entry != null
            ? DeltaTable.of(entry, context)
            : new DeltaTable(context.qualify(Objects.requireNonNull(path)), null);
    return Source.of(List.of(table.dataset(leaf.schema(), context)));
  }

  @Override
  public @Nullable Source readTable(V2Table table, Context context) {
    return DeltaTable.isDeltas(table.table())
        ? Source.of(
            List.of(DeltaTable.held(table.table(), null, context).dataset(table.schema(), context)))
        : null;
  }

  @Override
  public @Nullable Sink writeTable(V2Table inSpark, Context context) {
    if (!DeltaTable.isDeltas(inSpark.table())) {
      return null;
    }
    if (inSpark.table() instanceof StagedTable) {
      return Sink.NONE;
    }
    DeltaTable table = DeltaTable.held(inSpark.table(), null, context);
    return DeltaCommands.writing(table, inSpark.schema(), inSpark.options(), context)
        .jobSuffix(context.names().jobSuffix(table.location))
        .build();
  }

  @Override
  public @Nullable Sink sink(LogicalPlan command, Context context) {
    if (command instanceof SaveIntoDataSourceCommand) {
      SaveIntoDataSourceCommand save = (SaveIntoDataSourceCommand) command;
      return DeltaTable.isDeltas(save.dataSource()) ? DeltaCommands.saved(save, context) : null;
    }
    return DeltaTable.isDeltas(command)
        ? DeltaCommands.sink(command, context)
        : DeltaCreations.sink(command, context);
  }

  /** A snapshot's state is an RDD over the files of the log. */
  @Override
  public @Nullable List<Dataset> rdd(RDD<?> leaf, Context context) {
    List<List<PartitionedFile>> partitions =
        leaf instanceof FileScanRDD ? FileTally.partitionsOf(leaf) : null;
    boolean readsLog =
        partitions != null
            && !partitions.isEmpty()
            && !partitions.get(0).isEmpty()
            && partitions.get(0).get(0).pathUri().getPath().contains(LOG_FOLDER);
    return readsLog ? List.of() : null;
  }

  /** VACUUM changes no version, and some kinds of checkpoint are written as plain files. */
  @Override
  public boolean isInternal(LogicalPlan plan, String callSite) {
    if (Scala.className(plan).equals("VacuumTableCommand")) {
      return true;
    }
    return plan instanceof InsertIntoHadoopFsRelationCommand
        && ((InsertIntoHadoopFsRelationCommand) plan).outputPath().toString().contains(LOG_FOLDER);
  }
}
