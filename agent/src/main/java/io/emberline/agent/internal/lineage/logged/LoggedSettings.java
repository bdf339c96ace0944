package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.Arguments;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The settings of a logged application, with what its sessions have changed so far. */
public final class LoggedSettings {

  /** Spark 3.0 lists every path of a scan. */
  final boolean cutsPathLists;

  private final Map<String, String> values;

  private final String user;
  private final @Nullable String workingFolder;

  public LoggedSettings(
      Map<String, String> values,
      String user,
      @Nullable String workingFolder,
      boolean cutsPathLists) {
    this.values = new HashMap<>(values);
    this.user = user;
    this.workingFolder = workingFolder;
    this.cutsPathLists = cutsPathLists;
  }

  /** Returns a setting of Spark's, or else of Hadoop's. */
  @Nullable String get(String key) {
    String value = values.getOrDefault(key, values.get("spark.hadoop." + key));
    return value == null || value.isBlank() || value.contains(Arguments.REDACTED) ? null : value;
  }

  Map<String, String> all() {
    return values;
  }

  void changed(Map<String, String> inSession) {
    values.putAll(inSession);
  }

  /** Completes a path on the driver's own disk. */
  URI local(String relative) {
    // The folder may have been redacted.
    boolean isKnown = workingFolder != null && workingFolder.startsWith("/");
    return new Path(new Path("file", null, isKnown ? workingFolder : "/"), relative).toUri();
  }

  /**
   * Completes a typed path as the application's Hadoop did. Null if the log lacks what it takes.
   */
  @Nullable URI qualify(@Nullable String typed) {
    if (typed == null || typed.isEmpty()) {
      return null;
    }
    Path path = new Path(typed);
    URI given = path.toUri();
    if (given.getAuthority() != null || "file".equals(given.getScheme())) {
      return given;
    }
    String standard = get("fs.defaultFS");
    URI system = standard == null ? null : new Path(standard).toUri();
    if (given.getScheme() != null) {
      boolean isOfDefault = system != null && given.getScheme().equals(system.getScheme());
      return isOfDefault ? path.makeQualified(system, new Path("/")).toUri() : given;
    }
    if (system == null) {
      return null;
    }
    String home = "file".equals(system.getScheme()) ? workingFolder : "/user/" + user;
    return home == null ? null : path.makeQualified(system, new Path(home)).toUri();
  }
}
