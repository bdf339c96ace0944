package io.emberline.agent.internal.guard;

import io.emberline.facets.Problem;
import io.emberline.facets.internal.Loss;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What could not be understood about one run. It becomes the {@code extractionError} facet. */
public final class Problems {
  private static final int MAX_PROBLEMS = 20;
  private static final int MAX_LENGTH = 1_000;

  private final Set<Problem> all = new LinkedHashSet<>();

  public void add(Problem problem) {
    String message = problem.message();
    if (all.size() < MAX_PROBLEMS) {
      all.add(
          message.length() > MAX_LENGTH
              ? Problem.of(problem.code(), message.substring(0, MAX_LENGTH) + "...")
              : problem);
    }
  }

  public void add(String step, Throwable failure) {
    // Only the frames: the message is logged once it has been masked.
    LoggerFactory.getLogger(Problems.class)
        .debug("Cannot {}: {} at {}", step, failure.getClass().getName(), failure.getStackTrace());
    add(Loss.CANNOT.of(step, failure));
  }

  public void addAll(Problems others) {
    others.all.forEach(this::add);
  }

  /** Returns the result of one step, or null after noting its failure, be it an Error. */
  public <T> @Nullable T attempt(String step, Callable<@Nullable T> work) {
    try {
      return work.call();
    } catch (Throwable e) {
      add(step, e);
      return null;
    }
  }

  /** Runs one step, so that its failure costs the run that step alone. */
  public void run(String step, Runnable work) {
    try {
      work.run();
    } catch (Throwable e) {
      add(step, e);
    }
  }

  public List<Problem> all() {
    return List.copyOf(all);
  }
}
