package io.emberline.cli.internal.check;

import com.google.auto.value.AutoValue;
import io.emberline.cli.internal.baseline.Band;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.facets.DatasetName;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.JobName;
import io.emberline.facets.internal.read.RunRecord;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** One thing that is wrong with one run. */
@AutoValue
public abstract class Alert {
  static Alert of(
      AlertKind kind,
      JobName application,
      Optional<DatasetUse> use,
      RunRecord run,
      Instant time,
      String message) {
    return new AutoValue_Alert(
        kind,
        application,
        use,
        run,
        time,
        message,
        message,
        OptionalLong.empty(),
        Optional.empty());
  }

  public abstract AlertKind kind();

  /** With its name folded. */
  abstract JobName application();

  /** Empty where the alert is about the application as a whole. */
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

  public final Optional<DatasetName> dataset() {
    return use().map(DatasetUse::stableName);
  }

  public final String runId() {
    return run().id();
  }

  final Alert toldToOthersAs(String words) {
    return new AutoValue_Alert(
        kind(), application(), use(), run(), time(), message(), words, value(), band());
  }

  final Alert outside(Band band, long value) {
    return new AutoValue_Alert(
        kind(),
        application(),
        use(),
        run(),
        time(),
        message(),
        messageForOthers(),
        OptionalLong.of(value),
        Optional.of(band));
  }
}
