package io.emberline.cli.internal.check;

import com.google.auto.value.AutoValue;
import io.emberline.cli.internal.baseline.Band;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.Name;
import io.emberline.facets.internal.read.RunRecord;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** One thing that is wrong with one run. */
@AutoValue
public abstract class Alert {
  static Alert of(
      AlertKind kind,
      Name subject,
      Optional<DatasetUse> use,
      RunRecord run,
      Instant time,
      String message) {
    return new AutoValue_Alert(
        kind, subject, use, run, time, message, message, OptionalLong.empty(), Optional.empty());
  }

  public abstract AlertKind kind();

  /** The folded name of the dataset or, where the alert is about none, of the application. */
  public abstract Name subject();

  abstract Optional<DatasetUse> use();

  /** The action that read or wrote the dataset, or else the application's run. */
  public abstract RunRecord run();

  /** When the application's run began, or the hour of a stream. */
  public abstract Instant time();

  /** A sentence with the number, what was expected and why. */
  public abstract String message();

  /** The message for a chat or a catalog. It has no error's text, since that may quote a row. */
  abstract String messageForOthers();

  /** The rows or milliseconds that were out of their band. */
  public abstract OptionalLong value();

  public abstract Optional<Band> band();

  public final Optional<Name> dataset() {
    return use().map(DatasetUse::stableName);
  }

  public final String runId() {
    return run().id();
  }

  final Alert toldToOthersAs(String words) {
    return new AutoValue_Alert(
        kind(), subject(), use(), run(), time(), message(), words, value(), band());
  }

  final Alert outside(Band band, long value) {
    return new AutoValue_Alert(
        kind(),
        subject(),
        use(),
        run(),
        time(),
        message(),
        messageForOthers(),
        OptionalLong.of(value),
        Optional.of(band));
  }
}
