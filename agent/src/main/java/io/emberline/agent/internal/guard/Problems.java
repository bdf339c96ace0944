package io.emberline.agent.internal.guard;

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

  private final Set<String> messages = new LinkedHashSet<>();

  public void add(String message) {
    if (messages.size() < MAX_PROBLEMS) {
      messages.add(
          message.length() > MAX_LENGTH ? message.substring(0, MAX_LENGTH) + "..." : message);
    }
  }

  public void add(String step, Throwable failure) {
    // Only the frames: the message is logged once it has been masked.
    LoggerFactory.getLogger(Problems.class)
        .debug("Cannot {}: {} at {}", step, failure.getClass().getName(), failure.getStackTrace());
    add("Cannot " + step + ": " + failure);
  }

  public void addAll(Problems others) {
    others.messages.forEach(this::add);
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

  public List<String> messages() {
    return List.copyOf(messages);
  }
}
