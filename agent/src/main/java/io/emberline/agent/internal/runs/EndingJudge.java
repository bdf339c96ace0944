package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.facets.Facet;
import io.emberline.facets.PlainFacet;
import io.emberline.facets.internal.SchemaUrls;
import java.util.Objects;

/** Decides the application's ending from its program's end and from how its actions went. */
final class EndingJudge {
  private static final String SCHEMA = SchemaUrls.own("EmberlineEndingRunFacet");

  private long lastActionMillis;
  private Ending lastAction = Ending.COMPLETE;
  private boolean hasCutAction;
  private Ending fatalError = Ending.FATAL_ERROR;

  /** A look-up may delay an action's ending, so the last is told by its time. */
  void actionEnded(EndedRun action) {
    if (action.footprint().effect() == Footprint.Effect.INTERNAL) {
      return;
    }
    Ending ending = action.ending();
    long time = action.endMillis();
    boolean isStream = action.run().key.kind() == RunKey.Kind.STREAM;
    if (ending.equals(Ending.LEFT_OPEN)) {
      hasCutAction |= !isStream; // a stream runs until its application stops
    } else if (!ending.equals(Ending.LOST)
        && !ending.equals(Ending.UNKNOWN)
        && time >= lastActionMillis) {
      lastActionMillis = time;
      lastAction = ending;
    }
  }

  /** In local mode, an {@link Error} in a task may end the driver. */
  void taskDiedOf(Ending error) {
    fatalError = error;
  }

  /** What the driver dies of, if it dies of a fatal error. */
  Ending fatalError() {
    return fatalError;
  }

  Ending ending(ProgramEnd program) {
    Ending ending = Objects.requireNonNullElse(program.ending(), lastAction);
    if (hasCutAction && (ending.succeeded() || program.ending() == null)) {
      return Ending.LEFT_OPEN;
    }
    return ending.equals(Ending.FATAL_ERROR) ? fatalError : ending;
  }

  /** Says whether the ending was seen, and why it is an ABORT. */
  static Facet facet(ProgramEnd program, Ending ending) {
    String unseen = program.whyUnseen();
    String abort = ending.whyAborted();
    String reason = abort == null ? unseen : unseen == null ? abort : abort + " " + unseen;
    return PlainFacet.of(
        "emberline_ending", SCHEMA, PlainFacet.object("seen", unseen == null, "reason", reason));
  }
}
