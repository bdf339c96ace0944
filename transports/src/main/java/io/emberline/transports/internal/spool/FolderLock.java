package io.emberline.transports.internal.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sole right to one folder: a lock on one byte of the lock file, which dies with its process.
 */
final class FolderLock {
  /** One channel for each file, as closing any would release all of this process's locks on it. */
  private static final Map<Path, LockFile> OPEN = new HashMap<>();

  private static final class LockFile {
    final FileChannel channel;
    int claims;

    LockFile(Path path) throws IOException {
      channel = FileChannel.open(path, Set.of(CREATE, WRITE, NOFOLLOW_LINKS), OwnerOnly.file(path));
    }
  }

  private final Path path;
  private final LockFile file;
  private final FileLock lock;

  private FolderLock(Path path, LockFile file, FileLock lock) {
    this.path = path;
    this.file = file;
    this.lock = lock;
  }

  /** Returns null if another delivery, in this process or any other, holds the number. */
  static synchronized @Nullable FolderLock tryAcquire(Path path, long number) throws IOException {
    LockFile file = OPEN.get(path);
    if (file == null) {
      file = new LockFile(path);
      OPEN.put(path, file);
    }
    FileLock lock;
    try {
      lock = file.channel.tryLock(number, 1, false);
    } catch (OverlappingFileLockException heldInThisProcess) {
      return null; // the channel stays open: the holder may be in another class loader
    } catch (IOException e) {
      closeIfUnused(path, file);
      throw e;
    }
    if (lock == null) {
      closeIfUnused(path, file);
      return null;
    }
    file.claims++;
    return new FolderLock(path, file, lock);
  }

  void release() {
    synchronized (FolderLock.class) {
      try {
        if (lock.isValid()) {
          file.claims--;
          lock.release();
          closeIfUnused(path, file);
        }
      } catch (IOException e) {
        // The lock then lasts until this process ends.
      }
    }
  }

  private static void closeIfUnused(Path path, LockFile file) throws IOException {
    if (file.claims == 0) {
      OPEN.remove(path);
      file.channel.close();
    }
  }
}
