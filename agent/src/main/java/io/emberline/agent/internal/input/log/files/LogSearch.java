package io.emberline.agent.internal.input.log.files;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds event logs among files, folders, wildcards and zip archives. */
public final class LogSearch {
  private final Configuration hadoop;
  private final BiConsumer<String, String> onFault;
  private final Map<String, LogPart> files = new TreeMap<>();

  private LogSearch(Configuration hadoop, BiConsumer<String, String> onFault) {
    this.hadoop = hadoop;
    this.onFault = onFault;
  }

  /**
   * Returns what may be logs, the oldest first. Only reading one shows whether it is.
   *
   * @param onFault is told each path that cannot be listed, and why
   */
  public static List<EventLog> find(
      List<String> paths, Configuration hadoop, BiConsumer<String, String> onFault) {
    LogSearch search = new LogSearch(hadoop, onFault);
    paths.forEach(search::addTyped);
    List<EventLog> logs = RollingNames.group(List.copyOf(search.files.values()));
    logs.sort(Comparator.comparingLong(EventLog::modifiedMillis));
    return logs;
  }

  private void addTyped(String typed) {
    try {
      Path path = new Path(typed);
      FileSystem system = LogPart.fileSystemOf(path, hadoop);
      FileStatus[] found =
          system.exists(path)
              ? new FileStatus[] {system.getFileStatus(path)}
              : system.globStatus(path, match -> !isBesideLogs(match.getName()));
      if (found == null || found.length == 0) {
        onFault.accept(typed, "there is no such file or folder at " + system.makeQualified(path));
        return;
      }
      for (FileStatus status : found) {
        add(status, system);
      }
    } catch (IOException | RuntimeException e) { // the latter if a file system's jar is missing
      onFault.accept(typed, String.valueOf(e.getMessage()));
    }
  }

  private void add(FileStatus status, FileSystem system) {
    Path path = status.getPath();
    try {
      if (status.isDirectory()) {
        for (FileStatus child : system.listStatus(path)) {
          if (!isBesideLogs(child.getPath().getName())) {
            add(child, system);
          }
        }
      } else if (path.getName().endsWith(".zip")) {
        entriesOf(status, system).forEach(this::addFile);
      } else if (!path.getName().startsWith("appstatus_")) {
        addFile(new LogPart(path, null, status.getModificationTime()));
      }
    } catch (IOException e) {
      onFault.accept(path.toString(), String.valueOf(e.getMessage()));
    }
  }

  private void addFile(LogPart file) {
    files.put(file.path(), file);
  }

  private static List<LogPart> entriesOf(FileStatus archive, FileSystem system) throws IOException {
    List<LogPart> entries = new ArrayList<>();
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(system.open(archive.getPath())))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        LogPart part =
            new LogPart(archive.getPath(), entry.getName(), archive.getModificationTime());
        if (!entry.isDirectory() && !isBesideLogs(part.name())) {
          entries.add(part);
        }
      }
    }
    // What is no archive after all is reported like any other file that is no log.
    return entries.isEmpty()
        ? List.of(new LogPart(archive.getPath(), null, archive.getModificationTime()))
        : entries;
  }

  /** Checksums, markers and the like, which nobody takes for a log. */
  private static boolean isBesideLogs(String name) {
    return name.startsWith(".")
        || name.startsWith("_")
        || name.startsWith("appstatus_")
        || name.endsWith("_$folder$");
  }
}
