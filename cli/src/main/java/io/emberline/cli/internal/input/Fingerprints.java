package io.emberline.cli.internal.input;

import com.google.common.hash.Hashing;
import io.emberline.runs.internal.model.RecentMap;
import java.util.Map;

/** Remembers the latest 50,000 texts by a 64-bit hash, in a few megabytes. */
public final class Fingerprints {
  private final Map<Long, Boolean> seen = new RecentMap<>(50_000);

  public void add(String text) {
    seen.put(hash(text), true);
  }

  public boolean contains(String text) {
    return seen.get(hash(text)) != null;
  }

  private static long hash(String text) {
    return Hashing.murmur3_128().hashUnencodedChars(text).asLong();
  }
}
