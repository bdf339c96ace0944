package io.emberline.agent.internal.input.exit;

import io.emberline.agent.internal.runs.Ending;
import io.emberline.agent.internal.runs.ProgramEnd;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Works out how the driver's program ends, which Spark's last event does not say. */
public final class DriverExit {
  private static final String YARN_MONITOR = "YARN application state monitor";

  private final SparkConf conf;
  private final ProcessWatch process = ProcessWatch.INSTANCE;
  private final PythonProgram python = PythonProgram.INSTANCE;
  private Launcher launcher = Launcher.HOST;

  public DriverExit(SparkConf conf) {
    this.conf = conf;
  }

  /** Must be called on the thread that makes the context. */
  public void watch() {
    Thread main = thread("main");
    process.start(main);
    launcher = Launcher.of(main);
  }

  /** Whether a signal is ending the JVM. */
  public boolean isBeingKilled() {
    ExitCall exit = process.exit();
    return exit != null && exit.signal() != null;
  }

  /** In client mode, YARN's monitor stops the context of an application that is gone. */
  boolean isStoppedByYarn() {
    Thread monitor = conf.get("spark.master", "").equals("yarn") ? thread(YARN_MONITOR) : null;
    return monitor != null && Launcher.runs(monitor.getStackTrace(), SparkContext.class.getName());
  }

  /** Returns null while the program is running, and its end may still be seen. */
  @Nullable ProgramEnd programEnd() {
    ExitCall exit = process.exit();
    YarnApplicationMaster master = YarnApplicationMaster.find(conf);
    Ending seen = causeOfEnd(exit, master);
    if (seen != null) {
      return ProgramEnd.seen(seen);
    }
    if (exit != null && exit.status == null) {
      return ProgramEnd.unseen("This JVM does not show the status with which it exits.");
    }
    if (launcher == Launcher.CHILD_OF_PYTHON) {
      return endOfParent(exit != null);
    }
    if (launcher == Launcher.HOST && python.state != PythonProgram.State.RUNNING) {
      return ProgramEnd.unseen("A shell or a notebook does not show whether its code succeeded.");
    }
    boolean hasSucceeded = exit != null || (master != null && master.hasVerdict());
    return hasSucceeded ? ProgramEnd.seen(Ending.COMPLETE) : null;
  }

  /** An earlier cause here brings about the later ones, as a signal makes a program fail. */
  private @Nullable Ending causeOfEnd(
      @Nullable ExitCall exit, @Nullable YarnApplicationMaster master) {
    if (process.uncaught() != null) {
      return process.uncaught();
    }
    String signal = exit == null ? null : exit.signal();
    if (signal != null) {
      return launcher == Launcher.SERVER ? Ending.COMPLETE : Ending.killedBy(signal);
    }
    if (exit != null && exit.isForFatalError()) {
      return Ending.FATAL_ERROR;
    }
    if (python.ending != null) {
      return python.ending;
    }
    Ending verdict = master == null ? null : master.death();
    if (verdict != null || exit == null || exit.status == null || exit.status == 0) {
      return verdict;
    }
    return Ending.ofExitStatus(exit.status, exit.trace());
  }

  private @Nullable ProgramEnd endOfParent(boolean isGone) {
    if (python.state == PythonProgram.State.RUNNING) {
      return isGone ? ProgramEnd.seen(Ending.aborted("The Python program was killed.")) : null;
    }
    return ProgramEnd.unseen(
        python.state == PythonProgram.State.ENDED
            ? "The Python program raised SystemExit itself, which hides its status."
            : "Python does not tell the JVM how it ends, unless a program imports emberline.");
  }

  private static @Nullable Thread thread(String name) {
    if (Thread.currentThread().getName().equals(name)) {
      return Thread.currentThread();
    }
    for (Map.Entry<Thread, StackTraceElement[]> one : Thread.getAllStackTraces().entrySet()) {
      if (one.getKey().getName().equals(name)) {
        return one.getKey();
      }
    }
    return null;
  }
}
