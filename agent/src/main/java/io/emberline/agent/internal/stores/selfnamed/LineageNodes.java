package io.emberline.agent.internal.stores.selfnamed;

import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.ConnectorContext;
import io.emberline.agent.spi.Endpoints;
import io.emberline.agent.spi.PlanEndpoint;
import io.emberline.agent.spi.ReadSource;
import io.emberline.agent.spi.WriteTarget;
import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Plans;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.Dataset;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.Loss;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * A library's own leaves and commands that list their datasets, each either by name or by pointing
 * to another node, which the interfaces call a delegate.
 */
public final class LineageNodes implements Connector {
  private final LineageInterfaces readers = new LineageInterfaces("InputLineageNode");
  private final LineageInterfaces writers = new LineageInterfaces("OutputLineageNode");

  @Override
  public @Nullable ReadSource read(PlanEndpoint endpoint, ConnectorContext context) {
    if (endpoint.kind() != PlanEndpoint.Kind.NODE
        || !readers.isImplementedBy(endpoint.connector())) {
      return null;
    }
    List<Object> listed = readers.list(endpoint.connector(), "getInputs");
    List<Dataset> datasets = datasets(listed, context);
    if (listed.size() != 1 || isDelegate(listed.get(0))) {
      // What the node makes of them is not known, so its rows and columns are not theirs.
      return ReadSource.unread(datasets).withoutLineage(endpoint.schema());
    }
    return ReadSource.of(
        List.of(datasets.get(0).toBuilder().schema(context.schema(endpoint.schema())).build()));
  }

  @Override
  public @Nullable WriteTarget command(LogicalPlan command, ConnectorContext context) {
    boolean reads = readers.isImplementedBy(command);
    boolean writes = writers.isImplementedBy(command);
    if (!reads && !writes) {
      return null;
    }
    List<LogicalPlan> queries = new ArrayList<>(Plans.children(command));
    List<Dataset> inputs = new ArrayList<>();
    for (Object input : reads ? readers.list(command, "getInputs") : List.of()) {
      if (isDelegate(input)) {
        queries.add(delegate(input));
      } else {
        inputs.add(named(input, context));
      }
    }
    return WriteTarget.to(
            writes ? datasets(writers.list(command, "getOutputs"), context) : List.of())
        .reads(queries)
        .extraInputs(inputs)
        .build();
  }

  private static List<Dataset> datasets(List<Object> listed, ConnectorContext context) {
    List<Dataset> datasets = new ArrayList<>();
    for (Object one : listed) {
      PlanEndpoint table = isDelegate(one) ? Endpoints.below(delegate(one)) : null;
      if (table != null) {
        datasets.addAll(context.read(table).datasets());
      } else if (isDelegate(one)) {
        context.unnamed(Loss.UNKNOWN_SOURCE_OR_SINK.of(delegate(one).getClass().getName()));
      } else {
        datasets.add(named(one, context));
      }
    }
    return datasets;
  }

  private static boolean isDelegate(Object listed) {
    return Scala.className(listed).endsWith("WithDelegate");
  }

  private static LogicalPlan delegate(Object listed) {
    return (LogicalPlan) Accessor.require(listed, "getNode");
  }

  private static Dataset named(Object listed, ConnectorContext context) {
    Object identifier = Accessor.require(listed, "getDatasetIdentifier");
    List<DatasetName> symlinks = new ArrayList<>();
    for (Object link : Scala.list(Accessor.call(identifier, "getSymlinks"), Object.class)) {
      symlinks.add(context.symlink(text(link, "getNamespace"), text(link, "getName")));
    }
    return context
        .dataset(text(identifier, "getNamespace"), text(identifier, "getName"))
        .symlinks(symlinks)
        .build();
  }

  private static String text(Object identifier, String getter) {
    return Accessor.require(identifier, getter).toString();
  }
}
