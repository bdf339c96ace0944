package io.emberline.agent.internal.input.exit;

import io.emberline.agent.internal.runs.Ending;
import org.jspecify.annotations.Nullable;

/** What the Python module says of its program. The module calls the public methods over Py4J. */
public final class PythonProgram {
  static final PythonProgram INSTANCE = new PythonProgram();

  /** How much the module has said. */
  enum State {
    NOT_IMPORTED,
    /** It will report the end, so silence means that Python was killed. */
    RUNNING,
    ENDED
  }

  volatile State state = State.NOT_IMPORTED;

  /** Null unless the program has ended, and the module could see how. */
  volatile @Nullable Ending ending;

  private PythonProgram() {}

  public static void running() {
    INSTANCE.ending = null;
    INSTANCE.state = State.RUNNING;
  }

  /**
   * Returns once a context that has stopped has sent its ending.
   *
   * @param status null if the module could not see it
   */
  public static void exits(@Nullable Integer status) {
    ended(status == null ? null : Ending.ofExitStatus(status, ""));
  }

  /** Like {@link #exits}, for an exception that nothing caught. */
  public static void dies(String message, String traceback) {
    ended(Ending.ofPython(message, traceback));
  }

  private static void ended(@Nullable Ending ending) {
    INSTANCE.ending = ending;
    INSTANCE.state = State.ENDED;
    ProcessWatch.INSTANCE.tell();
  }
}
