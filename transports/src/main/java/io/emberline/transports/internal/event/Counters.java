package io.emberline.transports.internal.event;

/** Live totals over all destinations: an event for two destinations counts twice. */
public interface Counters {
  /** Events that a destination has accepted. */
  long sent();

  /** Attempts that failed and were to be repeated. */
  long retried();

  /** Events written to the spool, whether or not they are still there. */
  long spooled();

  /** Events given up: shed at a limit, damaged, or set aside as refused. */
  long dropped();
}
