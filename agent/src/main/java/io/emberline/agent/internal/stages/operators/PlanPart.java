package io.emberline.agent.internal.stages.operators;

import io.emberline.agent.internal.plantext.LoggedNode;
import io.emberline.agent.internal.plantext.Operation;
import io.emberline.facets.internal.stages.Boundary.Cause;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes of a plan that one stage runs: those between an exchange and the next ones below. */
final class PlanPart {
  /** The node that takes its rows: an exchange, a subquery or a cache. Null at the plan's root. */
  final @Nullable LoggedNode end;

  /** From the last node to the first. */
  final List<LoggedNode> steps = new ArrayList<>();

  /** The exchanges that it reads. */
  final List<LoggedNode> inputs = new ArrayList<>(0);

  private final Cause consumer;

  PlanPart(@Nullable LoggedNode end, Cause consumer) {
    this.end = end;
    this.consumer = consumer;
  }

  boolean endsIn(Operation operation) {
    return end != null && end.operation() == operation;
  }

  /** Returns why its rows are shuffled. */
  Cause cause() {
    if (end != null && end.repartitions()) {
      return Cause.REPARTITION;
    }
    return end != null && end.text().contains("rangepartitioning(") ? Cause.SORT : consumer;
  }

  /** Whether a stage with these RDD scopes could be this part. Generated code has a number. */
  boolean fits(Set<String> scopes) {
    Set<String> generated = new HashSet<>();
    for (LoggedNode step : steps) {
      boolean isGenerated = step.name().startsWith("WholeStageCodegen");
      if (isGenerated) {
        generated.add(step.name());
      } else if (step.name().startsWith("Scan ")
          && !step.name().startsWith("Scan ExistingRDD")
          && scopes.stream().noneMatch(scope -> scope.startsWith("Scan "))) {
        return false;
      }
    }
    return scopes.containsAll(generated)
        && (!generated.isEmpty()
            || scopes.stream().noneMatch(scope -> scope.startsWith("WholeStageCodegen")));
  }
}
