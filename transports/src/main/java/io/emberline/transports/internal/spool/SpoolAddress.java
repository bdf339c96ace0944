package io.emberline.transports.internal.spool;

/** The place that spooled events are meant for, whatever the credentials are. */
public final class SpoolAddress {
  private static final int ID_DIGITS = 8;

  final String digest;

  /** Words without credentials. Older spools have none. */
  public final String label;

  SpoolAddress(String digest, String label) {
    this.digest = digest;
    this.label = label;
  }

  /** Only a digest of the place is kept, since it may hold a secret. */
  public static SpoolAddress of(String place, String label) {
    return new SpoolAddress(Spool.fingerprint(place), label);
  }

  /** Returns the short name by which a user picks it. */
  public String id() {
    return digest.substring(0, Math.min(ID_DIGITS, digest.length()));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SpoolAddress && digest.equals(((SpoolAddress) other).digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }
}
