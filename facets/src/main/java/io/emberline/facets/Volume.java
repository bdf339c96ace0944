package io.emberline.facets;

import com.google.auto.value.AutoValue;
import java.util.OptionalLong;

/** What a scan or a write moved. An empty figure was not measured and stays out of the event. */
@AutoValue
public abstract class Volume {
  public static final Volume UNMEASURED =
      of(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty());

  public abstract OptionalLong rows();

  public abstract OptionalLong bytes();

  public abstract OptionalLong files();

  public static Volume of(OptionalLong rows, OptionalLong bytes, OptionalLong files) {
    return new AutoValue_Volume(rows, bytes, files);
  }

  public static Volume of(long rows, long bytes, long files) {
    return of(OptionalLong.of(rows), OptionalLong.of(bytes), OptionalLong.of(files));
  }

  public static Volume ofRows(OptionalLong rows) {
    return of(rows, OptionalLong.empty(), OptionalLong.empty());
  }

  public static Volume ofFiles(long bytes, long files) {
    return of(OptionalLong.empty(), OptionalLong.of(bytes), OptionalLong.of(files));
  }

  public final Volume withRows(OptionalLong rows) {
    return of(rows, bytes(), files());
  }

  /** Adds up. A sum with an unmeasured part is itself unmeasured. */
  public final Volume plus(Volume other) {
    return of(sum(rows(), other.rows()), sum(bytes(), other.bytes()), sum(files(), other.files()));
  }

  private static OptionalLong sum(OptionalLong a, OptionalLong b) {
    return a.isPresent() && b.isPresent()
        ? OptionalLong.of(a.getAsLong() + b.getAsLong())
        : OptionalLong.empty();
  }
}
