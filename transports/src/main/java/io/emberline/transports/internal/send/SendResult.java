package io.emberline.transports.internal.send;

import java.time.Duration;

/** What a destination made of one attempt to send one event. */
public final class SendResult {
  /** Whose fault a failure is, which decides what happens next. */
  public enum Kind {
    ACCEPTED,
    /** The destination cannot take any event for now. */
    UNAVAILABLE,
    /** The address or the credentials are wrong. */
    MISCONFIGURED,
    /** The fault may lie with the destination or with this event. */
    SUSPECT,
    /** The fault lies with this event. */
    REFUSED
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
