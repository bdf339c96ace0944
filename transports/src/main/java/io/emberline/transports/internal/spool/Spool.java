package io.emberline.transports.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.LocalPath;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import io.emberline.transports.internal.log.DeliveryLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spool's directory, which drivers share by claiming the folders in it. */
public final class Spool {
  private static final Pattern FOLDER = Pattern.compile("v1-(\\p{XDigit}+)-(\\d{1,18}|refused)");
  private static final String USER = System.getProperty("user.name", "").replaceAll("\\W", "_");
  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  /** Writes a whole file; a test's disk can be full. */
  public interface Disk {
    void write(Path file, byte[] bytes) throws IOException;
  }

  private final File directory;
  private final Disk disk;
  private @Nullable UserPrincipal self;

  public Spool(File directory, Disk disk) {
    this.directory = directory.getAbsoluteFile();
    this.disk = disk;
  }

  public Spool(File directory) {
    this(directory, OwnerOnly::write);
  }

  /** Returns the directory that the settings name, or the user's own temporary one. */
  public static File directory(Settings settings) {
    Optional<String> given = settings.get(Keys.SPOOL_DIR);
    Optional<File> local = given.flatMap(LocalPath::of);
    if (given.isPresent() && local.isEmpty()) {
      new DeliveryLog(settings)
          .warn(
              settings.complaint(Keys.SPOOL_DIR.name(), "a local folder")
                  + "; using "
                  + defaultDirectory());
    }
    return local.orElseGet(Spool::defaultDirectory);
  }

  private static File defaultDirectory() {
    return new File(System.getProperty("java.io.tmpdir"), "emberline-spool-" + USER);
  }

  /** Says whether a file or folder has a name that a spool gives to its parts. */
  public static boolean isPart(Path path) {
    return String.valueOf(path.getFileName()).matches("lock-\\w*|v\\d+-\\p{XDigit}{16}-\\w+");
  }

  /** Digests an address and its credentials into a name that gives neither away. */
  public static String fingerprint(String identity) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(identity.getBytes(UTF_8));
      StringBuilder hex = new StringBuilder();
      for (int i = 0; i < 8; i++) {
        hex.append(Integer.toHexString(0x100 | (digest[i] & 0xFF)), 1, 3);
      }
      return hex.toString();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  /** Creates and claims an empty folder. */
  SpoolFolder create(String destination) throws IOException {
    Path root = root();
    while (true) {
      long number = nextNumber();
      Path path = root.resolve("v1-" + destination + "-" + number);
      // Claimed before it exists, so that nobody can take it for abandoned.
      FolderLock lock = Files.exists(path) ? null : FolderLock.tryAcquire(lockFile(root), number);
      if (lock != null) {
        try {
          Files.createDirectory(path, OwnerOnly.folder(path));
          return new SpoolFolder(path, destination, lock);
        } catch (IOException e) {
          lock.release();
          throw e;
        }
      }
    }
  }

  /**
   * Claims the folders whose applications have ended, oldest first, and reports each folder that is
   * in use to {@code busy}.
   */
  public List<SpoolFolder> adopt(Predicate<String> destinations, Runnable busy) throws IOException {
    List<SpoolFolder> adopted = new ArrayList<>();
    try {
      for (SpoolFolder folder : unclaimed(destinations)) {
        SpoolFolder claimed = claim(folder);
        if (claimed == null) {
          busy.run();
        } else {
          adopted.add(claimed);
        }
      }
    } catch (IOException e) {
      adopted.forEach(SpoolFolder::release);
      throw e;
    }
    return adopted;
  }

  /** Returns the folders of waiting events, oldest first, without claiming them. */
  List<SpoolFolder> unclaimed(Predicate<String> destinations) throws IOException {
    List<SpoolFolder> folders = list(destinations, false);
    folders.sort(Comparator.comparingLong(folder -> Long.parseLong(part(folder.path, 2))));
    return folders;
  }

  private @Nullable SpoolFolder claim(SpoolFolder folder) throws IOException {
    FolderLock lock = FolderLock.tryAcquire(lockFile(root()), Long.parseLong(part(folder.path, 2)));
    return lock == null ? null : new SpoolFolder(folder.path, folder.destination, lock);
  }

  /** Removes a folder unless it is in use, and returns how many events went with it. */
  int remove(SpoolFolder folder, DeliveryLog log) throws IOException {
    SpoolFolder claimed = folder.isSetAside() ? folder : claim(folder);
    if (claimed == null) {
      return 0;
    }
    try {
      OrphanedRuns.end(this, claimed, run -> false, log); // so that they are counted
      List<SpooledEvent> events = claimed.events();
      events.forEach(SpooledEvent::delete);
      return events.size();
    } finally {
      claimed.release();
    }
  }

  /** Returns the folders of events that were set aside, which nobody claims. */
  public List<SpoolFolder> setAside(Predicate<String> destinations) throws IOException {
    return list(destinations, true);
  }

  /** Copies an event of a folder to those set aside for the same destination. */
  public SpooledEvent setAside(Envelope event, SpoolFolder from) throws IOException {
    return setAside(event, from.destination, from.address());
  }

  SpooledEvent setAside(Envelope event, String destination, Optional<SpoolAddress> address)
      throws IOException {
    SpoolFolder aside =
        new SpoolFolder(root().resolve("v1-" + destination + "-refused"), destination, null);
    byte[] record = SpoolRecord.encode(event);
    SpooledEvent spooled = SpooledEvent.inMemory(nextNumber(), event, record.length);
    store(spooled, record, aside);
    address.ifPresent(aside::markAsFor);
    DiskSync.now(spooled.fileIn(aside));
    return spooled;
  }

  void store(SpooledEvent spooled, byte[] record, SpoolFolder folder) throws IOException {
    write(spooled.fileIn(folder), record, folder);
    spooled.movedTo(folder);
  }

  /** Writes a record, and leaves no part of it behind on failure. */
  void write(Path file, byte[] record, SpoolFolder folder) throws IOException {
    try {
      try {
        disk.write(file, record);
      } catch (NoSuchFileException newOrCleanedAway) {
        root();
        folder.create();
        disk.write(file, record);
      }
    } catch (IOException e) {
      file.toFile().delete();
      throw e;
    }
  }

  /** Says whether another user has folders here, which only that user can send. */
  public boolean holdsOthersFolders() throws IOException {
    for (Path path : folders()) {
      if (!isOwn(path) && Files.exists(path)) {
        return true;
      }
    }
    return false;
  }

  private List<SpoolFolder> list(Predicate<String> destinations, boolean setAside)
      throws IOException {
    List<SpoolFolder> found = new ArrayList<>();
    for (Path path : folders()) {
      if (destinations.test(part(path, 1))
          && part(path, 2).equals("refused") == setAside
          && isOwn(path)) {
        found.add(new SpoolFolder(path, part(path, 1), null));
      }
    }
    return found;
  }

  private List<Path> folders() throws IOException {
    List<Path> found = new ArrayList<>();
    if (!directory.exists()) {
      return found;
    }
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(root())) {
      for (Path path : paths) {
        if (FOLDER.matcher(path.getFileName().toString()).matches()
            && Files.isDirectory(path, NOFOLLOW_LINKS)) {
          found.add(path);
        }
      }
    }
    return found;
  }

  private Path root() throws IOException {
    Path path;
    try {
      path = directory.toPath();
    } catch (InvalidPathException e) {
      throw new IOException(e);
    }
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path, OwnerOnly.folder(path));
    }
    if (self == null) {
      // A container's user may have no name, so ask the file system who we are.
      Path probe = Files.createTempFile(path, "probe", "");
      self = Files.getOwner(probe);
      Files.delete(probe);
    }
    if (directory.equals(defaultDirectory().getAbsoluteFile()) && !isOwn(path)) {
      throw new IOException(path + " belongs to another user");
    }
    return path.toRealPath();
  }

  /** Another user's records must not go out under our credentials. */
  private boolean isOwn(Path path) throws IOException {
    try {
      return Files.getOwner(path, NOFOLLOW_LINKS).equals(self);
    } catch (NoSuchFileException justRemoved) {
      return false;
    }
  }

  private static Path lockFile(Path root) {
    return root.resolve("lock-" + USER);
  }

  private static String part(Path folder, int index) {
    return folder.getFileName().toString().split("-", -1)[index];
  }

  /** Returns the time in milliseconds and three random digits, rising within this process. */
  private static long nextNumber() {
    long now = System.currentTimeMillis() * 1000 + ThreadLocalRandom.current().nextInt(1000);
    return LAST_NUMBER.updateAndGet(last -> Math.max(last + 1, now));
  }

  @Override
  public String toString() {
    return directory.toString();
  }
}
