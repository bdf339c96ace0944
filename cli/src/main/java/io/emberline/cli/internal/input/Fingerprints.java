package io.emberline.cli.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.emberline.facets.internal.BoundedMap;
import java.util.Map;

/** Remembers the latest 50,000 texts by a 64-bit hash, in a few megabytes. */
final class Fingerprints {
  private final Map<Long, Boolean> seen = new BoundedMap<>(50_000);

  /** Returns whether the text is new. */
  boolean add(String text) {
    long hash = Hashing.farmHashFingerprint64().hashBytes(text.getBytes(UTF_8)).asLong();
    return seen.put(hash, true) == null;
  }
}
