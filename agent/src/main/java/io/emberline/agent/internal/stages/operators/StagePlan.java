package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.agent.internal.spark.StageInfos;
import io.emberline.agent.internal.stages.scheduler.Stage;
import io.emberline.facets.internal.stages.Boundary;
import io.emberline.facets.internal.stages.Boundary.Cause;
import io.emberline.facets.internal.stages.StageRole;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes of a physical plan that one stage ran. A stage of an RDD job has none. */
public final class StagePlan {
  private final Stage stage;
  private final List<PlanPart> parts;
  private final List<LoggedNode> steps = new ArrayList<>();
  private final Cause cause;

  StagePlan(Stage stage, List<PlanPart> parts, Cause cause) {
    this.stage = stage;
    this.parts = parts;
    this.cause = cause;
    for (PlanPart part : parts) {
      steps.addAll(part.steps);
    }
    Collections.reverse(steps);
  }

  /** Returns its nodes, from the first to the last. */
  public List<LoggedNode> steps() {
    return steps;
  }

  public List<LoggedNode> steps(Operation operation) {
    List<LoggedNode> found = new ArrayList<>(1);
    for (LoggedNode step : steps) {
      if (step.operation() == operation) {
        found.add(step);
      }
    }
    return found;
  }

  /** Returns the exchanges that it reads. */
  public List<LoggedNode> inputs() {
    List<LoggedNode> inputs = new ArrayList<>();
    for (PlanPart part : parts) {
      inputs.addAll(part.inputs);
    }
    return inputs;
  }

  /** Returns the exchange that it writes, or null. */
  public @Nullable LoggedNode exchange() {
    PlanPart part = stage.writesShuffle() ? endingIn(parts, Operation.SHUFFLE) : null;
    return part == null ? null : part.end;
  }

  public Boundary boundary() {
    LoggedNode exchange = exchange();
    return exchange == null || stage.rddDestinations() != StageInfos.NONE
        ? stage.rddBoundary()
        : Boundary.of(cause, exchange.keys());
  }

  /** Returns the number of partitions that it writes for, or {@link StageInfos#NONE}. */
  public long destinations(MetricValues metrics) {
    LoggedNode exchange = exchange();
    if (exchange == null || stage.rddDestinations() != StageInfos.NONE) {
      return stage.rddDestinations();
    }
    // A sort over few distinct values gets fewer ranges than were planned.
    return metrics.of(exchange, "number of partitions").orElse(exchange.destinations());
  }

  public StageRole role() {
    StageRole role = stage.role();
    if (role == StageRole.SHUFFLE || role == StageRole.SAMPLE) {
      return role;
    } else if (endingIn(parts, Operation.SUBQUERY) != null) {
      return StageRole.SUBQUERY;
    }
    return endingIn(parts, Operation.BROADCAST) != null ? StageRole.BROADCAST : role;
  }

  /** Says in a few words what it does, without the write, whose target no plan names for sure. */
  public List<String> operators() {
    return parts.isEmpty() && stage.executionId() == StageInfos.NONE
        ? OperatorWords.ofRdds(stage.shape().scopes())
        : OperatorWords.of(steps);
  }

  List<PlanPart> parts() {
    return parts;
  }

  static @Nullable PlanPart endingIn(List<PlanPart> parts, Operation operation) {
    for (PlanPart part : parts) {
      if (part.endsIn(operation)) {
        return part;
      }
    }
    return null;
  }
}
