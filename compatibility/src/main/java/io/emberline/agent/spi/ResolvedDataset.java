package io.emberline.agent.spi;

/** The signatures that 0.1.0 released. */
public abstract class ResolvedDataset {
  ResolvedDataset() {}

  public abstract String namespace();

  public abstract String name();

  @SuppressWarnings("DoNotCallSuggester")
  public static ResolvedDataset of(String namespace, String name) {
    throw new UnsupportedOperationException("only the signature is kept here");
  }
}
