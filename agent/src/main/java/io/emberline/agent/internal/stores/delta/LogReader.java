package io.emberline.agent.internal.stores.delta;

import io.emberline.facets.Volume;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds a statement's commit in a table's log. It calls the storage, so it runs as a look-up. */
final class LogReader {
  private static final Pattern COMMIT_FILE = Pattern.compile("\\d{20}\\.json");
  private static final int MAX_CANDIDATES = 50;

  private final FileSystem storage;
  private final Path log;

  LogReader(URI table, Configuration conf, Map<String, String> options) throws IOException {
    options.forEach(
        (key, value) -> {
          if (key.startsWith("fs.") || key.startsWith("dfs.")) { // as Delta passes them on
            conf.set(key, value);
          }
        });
    log = new Path(new Path(table), "_delta_log");
    storage = log.getFileSystem(conf);
  }

  /** Returns the commit that the statement made, unless none or several might be it. */
  Optional<LogEntry> find(CommitWindow window, Volume written) throws IOException {
    Long version = window.lastVersion();
    if (window.wasAlone() && version != null) {
      LogEntry last = read(version);
      LogEntry own = last.isAutomatic ? read(version - 1) : last; // compaction followed it
      if (window.holds(own.time)) {
        return Optional.of(own);
      }
    }
    return written.equals(Volume.of(0, 0, 0)) ? Optional.empty() : search(window, written);
  }

  private LogEntry read(long version) throws IOException {
    String number = String.format(Locale.ROOT, "%020d", version);
    try {
      return read(version, new Path(log, number + ".json"));
    } catch (FileNotFoundException e) {
      // A catalog that coordinates commits copies them into the log only later.
      FileStatus[] staged =
          storage.globStatus(new Path(log, "{_commits,_staged_commits}/" + number + ".*.json"));
      if (staged == null || staged.length != 1) {
        throw e;
      }
      return read(version, staged[0].getPath());
    }
  }

  private LogEntry read(long version, Path commit) throws IOException {
    try (InputStream file = storage.open(commit)) {
      return LogEntry.read(version, file);
    }
  }

  private Optional<LogEntry> search(CommitWindow window, Volume written) throws IOException {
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
              && (window.isMultiInsert() || entry.holds(written));
      if (entry == null || (fits && found != null)) {
        return Optional.empty();
      }
      found = fits ? entry : found;
      earlier += entry.time < window.startMillis() ? 1 : 0;
    }
    return Optional.ofNullable(found);
  }
}
