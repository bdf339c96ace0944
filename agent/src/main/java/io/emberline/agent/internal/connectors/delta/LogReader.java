package io.emberline.agent.internal.connectors.delta;

import io.emberline.facets.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds a statement's commit in a table's log. It calls the storage, so it runs under a deadline.
 */
final class LogReader {
  private static final Pattern COMMIT_FILE = Pattern.compile("\\d{20}\\.json");
  private static final int MAX_CANDIDATES = 50;

  private final FileSystem storage;
  private final Path log;

  LogReader(URI table, Configuration conf) throws IOException {
    log = new Path(new Path(table), "_delta_log");
    storage = log.getFileSystem(conf);
  }

  LogEntry read(long version) throws IOException {
    try (InputStream file =
        storage.open(new Path(log, String.format(Locale.ROOT, "%020d.json", version)))) {
      return LogEntry.read(version, file);
    }
  }

  /** Returns the one commit of that time that holds these files, or null if none or several do. */
  @Nullable LogEntry find(Window window, Volume written) throws IOException {
    List<Long> versions = new ArrayList<>();
    for (FileStatus file :
        storage.listStatus(log, path -> COMMIT_FILE.matcher(path.getName()).matches())) {
      versions.add(Long.parseLong(file.getPath().getName().substring(0, 20)));
    }
    versions.sort(Comparator.reverseOrder());
    LogEntry found = null;
    int earlier = 0;
    // A commit that had to retry keeps its first time, so times are not quite in order.
    for (int i = 0; i < versions.size() && earlier < 3; i++) {
      LogEntry entry = i < MAX_CANDIDATES ? read(versions.get(i)) : null;
      boolean fits =
          entry != null
              && window.holds(entry.time)
              && (window.isMultiInsert || entry.holds(written));
      if (entry == null || (fits && found != null)) {
        return null;
      }
      found = fits ? entry : found;
      earlier += entry.time < window.startTime ? 1 : 0;
    }
    return found;
  }
}
