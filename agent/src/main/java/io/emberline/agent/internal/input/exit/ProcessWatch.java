package io.emberline.agent.internal.input.exit;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.runs.Ending;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Notes what ends the JVM. There is one, since all contexts of a JVM share its end. */
final class ProcessWatch {
  static final ProcessWatch INSTANCE = new ProcessWatch();

  private final Guard guard = new Guard();
  private final List<Runnable> waiting = new CopyOnWriteArrayList<>();
  private boolean isStarted;
  private volatile @Nullable Ending uncaught;
  private volatile @Nullable ExitCall exit;

  private ProcessWatch() {}

  /** Begins to watch, unless it has. It throws if the JVM is exiting already. */
  synchronized void start(@Nullable Thread main) {
    if (isStarted) {
      return;
    }
    Runtime.getRuntime().addShutdownHook(new Hook());
    isStarted = true;
    Thread.UncaughtExceptionHandler previous =
        main == null ? null : main.getUncaughtExceptionHandler();
    if (main != null && previous != null) {
      main.setUncaughtExceptionHandler(
          (thread, failure) -> {
            if (exit == null) { // later, it is only the exit that pulls Spark away under it
              guard.run("note the program's failure", () -> uncaught = Ending.of(failure));
            }
            previous.uncaughtException(thread, failure);
          });
    }
  }

  /** What the main thread died of. */
  @Nullable Ending uncaught() {
    return uncaught;
  }

  /** Null until the JVM exits. */
  @Nullable ExitCall exit() {
    return exit;
  }

  /**
   * Has the JVM's exit wait for a call of the listener. If it is exiting, that call is made now.
   */
  void listen(Runnable listener) {
    waiting.add(listener);
    if (exit != null) {
      listener.run();
    }
  }

  void forget(Runnable listener) {
    waiting.remove(listener);
  }

  /** Tells the listeners that more is known of the program's end. */
  void tell() {
    waiting.forEach(Runnable::run);
  }

  private final class Hook extends Thread {
    Hook() {
      super(null, null, "emberline-exit", 0, false);
      setDaemon(true);
    }

    /** The thread that ends the JVM calls this, so its stack says why. */
    @Override
    public synchronized void start() {
      guard.run("see why the JVM exits", () -> exit = ExitCall.ofThisThread());
      super.start();
    }

    @Override
    public void run() {
      tell();
    }
  }
}
