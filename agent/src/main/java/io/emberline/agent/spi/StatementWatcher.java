package io.emberline.agent.spi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Notes what only the thread that runs a statement can see, such as the commit that it makes.
 *
 * <p>The job waits for these calls. They may copy references from memory, and nothing more.
 *
 * @param <S> what was seen; immutable, since it passes to the listener's thread
 */
public interface StatementWatcher<S> {
  /**
   * Runs before the statement does. Returns null if it is of no interest; else what to call, on the
   * same thread, once it has ended. That result comes back from {@link WriteResult#watched}.
   */
  @Nullable Supplier<S> begin(Statement statement);
}
