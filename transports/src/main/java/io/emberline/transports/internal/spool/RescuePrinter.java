package io.emberline.transports.internal.spool;

import io.emberline.transports.internal.event.Deadline;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Prints the events of a spool that will go with its container. A killed driver has no exit to do
 * that in, so an event is also printed once it has waited for a while.
 */
final class RescuePrinter {
  static final String ADVICE =
      " printed to standard output, from where 'resend' can send them."
          + " Set spark.emberline.spool.dir to a folder that lasts";

  private final Consumer<Envelope> printer;
  private final Duration patience;
  private Deadline nextLook;
  private long newestAtLastLook;

  RescuePrinter(Consumer<Envelope> printer, Duration patience) {
    this.printer = printer;
    this.patience = patience;
    nextLook = Deadline.after(patience);
  }

  /** Returns the events that were already waiting at the last look, when another is due. */
  List<SpooledEvent> overdue(Collection<SpooledEvent> waiting, long newest) {
    if (nextLook.remainingMillis() > 0) {
      return List.of();
    }
    long old = newestAtLastLook;
    newestAtLastLook = newest;
    nextLook = Deadline.after(patience);
    return waiting.stream()
        .filter(spooled -> spooled.sequence <= old && !spooled.isPrinted)
        .collect(Collectors.toList());
  }

  /** Returns how many of the events are printed by the deadline, now or earlier. */
  int print(Collection<SpooledEvent> events, Deadline deadline) {
    int printed = 0;
    for (SpooledEvent spooled : events) {
      try {
        Envelope event =
            spooled.isPrinted || deadline.remainingMillis() == 0 ? null : spooled.load();
        if (event != null) {
          printer.accept(event);
          spooled.isPrinted = true;
        }
      } catch (IOException e) {
        // The count shows that it is missing.
      }
      printed += spooled.isPrinted ? 1 : 0;
    }
    return printed;
  }

  void print(Envelope event) {
    printer.accept(event);
  }
}
