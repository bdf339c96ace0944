package io.emberline.transports.internal.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Makes the files of one folder survive a loss of power. Those who write never wait for the disk: a
 * sender syncs when it has time, so a record that is delivered at once may never be synced.
 */
final class DiskSync {
  private static final int FILES_AT_A_TIME = 16;

  private final Set<Path> unsynced = new LinkedHashSet<>();
  private final AtomicReference<@Nullable Path> folderWithRemovals = new AtomicReference<>();
  private final Object syncingRemovals = new Object();

  synchronized void later(Path file) {
    unsynced.add(file);
  }

  synchronized void removed(Path file) {
    unsynced.remove(file);
  }

  /** Hears of a file that would do harm if it came back. */
  void removedForGood(Path file) {
    removed(file);
    folderWithRemovals.set(file.getParent());
  }

  /** Returns once no such file can come back, also if another thread sees to that. */
  void syncRemovals() {
    synchronized (syncingRemovals) {
      Path folder = folderWithRemovals.getAndSet(null);
      if (folder != null) {
        now(folder);
      }
    }
  }

  /** Syncs a few files, and says whether there were any. */
  boolean syncSome() {
    List<Path> files = take();
    if (files.isEmpty()) {
      return false;
    }
    files.forEach(DiskSync::now);
    now(Objects.requireNonNull(files.get(0).getParent()));
    return true;
  }

  private synchronized List<Path> take() {
    List<Path> files = new ArrayList<>();
    for (Iterator<Path> all = unsynced.iterator();
        all.hasNext() && files.size() < FILES_AT_A_TIME; ) {
      files.add(all.next());
      all.remove();
    }
    return files;
  }

  static void now(Path fileOrFolder) {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    } catch (IOException e) {
      // It was delivered meanwhile, or this file system cannot sync it.
    }
  }
}
