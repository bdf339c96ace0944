package io.emberline.transports.internal.send;

import java.time.Duration;

/** What a destination made of one attempt to send one event. */
public final class SendResult {
  /** Whose fault a failure may be, which decides what happens next. */
  public enum Kind {
    ACCEPTED,
    /** The event never got there, so it is not to blame. */
    UNREACHABLE,
    /** The login or the certificate failed before any event was sent. */
    DENIED,
    /** The destination is busy, broken or silent, perhaps for this event alone. */
    UNAVAILABLE,
    /** The address or the credentials are wrong, perhaps for this event alone. */
    MISCONFIGURED,
    /** The destination failed on the event. If it takes others, this one is set aside. */
    SUSPECT,
    /** The fault lies with this event. */
    REFUSED;

    /** Says whether only a person can mend it. */
    boolean isSetUp() {
      return this == DENIED || this == MISCONFIGURED;
    }

    boolean affectsEveryEvent() {
      return this == UNREACHABLE || this == DENIED;
    }
  }

  public static final SendResult ACCEPTED = of(Kind.ACCEPTED, "");

  final Kind kind;
  final String reason;
  final Duration retryAfter;

  private SendResult(Kind kind, String reason, Duration retryAfter) {
    this.kind = kind;
    this.reason = reason;
    this.retryAfter = retryAfter;
  }

  public static SendResult of(Kind kind, String reason) {
    return new SendResult(kind, reason, Duration.ZERO);
  }

  /** Adds the time for which the destination has asked to be left alone. */
  public SendResult retryAfter(Duration time) {
    return new SendResult(kind, reason, time);
  }
}
