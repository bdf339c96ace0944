package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.spi.LoggedResult;
import io.emberline.facets.Volume;
import java.util.OptionalLong;
import java.util.Set;

/** The figures of one node, and of the executions that did its statement's work. */
final class NodeResult implements LoggedResult {
  private final LoggedNode node;
  private final LoggedFigures figures;
  private final Set<Long> executionIds;
  private final OptionalLong rows;

  NodeResult(LoggedNode node, LoggedFigures figures, Set<Long> executionIds, OptionalLong rows) {
    this.node = node;
    this.figures = figures;
    this.executionIds = executionIds;
    this.rows = rows;
  }

  @Override
  public OptionalLong rows() {
    return rows;
  }

  @Override
  public OptionalLong bytes() {
    return figures.ofTasks(executionIds, true).bytes();
  }

  @Override
  public OptionalLong metric(String... names) {
    return figures.ofDriver(node.metric(names));
  }

  @Override
  public Volume fileWrites() {
    return figures.ofFileWriter(executionIds);
  }

  @Override
  public boolean wroteEmptyFile() {
    return figures.wroteEmptyFile(executionIds);
  }
}
