package io.emberline.agent.internal.stores.rdds;

import io.emberline.agent.internal.runs.Footprint;
import io.emberline.agent.internal.runs.RunLineage;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.facets.internal.Loss;
import java.util.concurrent.CompletableFuture;

/** A job whose RDD was gone when the fallback listener heard of it. It may have written. */
final class UnseenJob implements RunLineage {
  UnseenJob(RunScope scope) {
    scope.problems().add(Loss.LATE_JOB.of());
  }

  @Override
  public Footprint planned() {
    return Footprint.of(Footprint.Effect.WRITES, "unknown").build();
  }

  @Override
  public CompletableFuture<Footprint> settle(boolean hasSucceeded) {
    return CompletableFuture.completedFuture(planned());
  }
}
