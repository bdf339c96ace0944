package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.runs.lookups.LookupPool;
import io.emberline.agent.internal.runs.lookups.RunLookups;
import io.emberline.agent.internal.stages.tasks.TaskTotals;

/** What one run collects. It goes when the run ends. */
public final class RunScope {
  private final Problems problems = new Problems();

  private final TaskTotals totals;
  private final LookupPool pool;
  private final RunLookups lookups;

  public RunScope(LookupPool pool) {
    this(pool, new TaskTotals());
  }

  private RunScope(LookupPool pool, TaskTotals totals) {
    this.pool = pool;
    this.totals = totals;
    lookups = pool.forRun(problems);
  }

  /** Returns a scope over the same tasks, for a second look whose problems are no loss. */
  public RunScope withoutProblems() {
    return new RunScope(pool, totals);
  }

  public Problems problems() {
    return problems;
  }

  public TaskTotals totals() {
    return totals;
  }

  public RunLookups lookups() {
    return lookups;
  }
}
