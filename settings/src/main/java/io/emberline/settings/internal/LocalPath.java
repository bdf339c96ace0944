package io.emberline.settings.internal;

import java.io.File;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the value of a setting that names a file or folder of this machine. */
public final class LocalPath {
  /** A scheme, which is longer than a drive's letter, or what only a shell could have expanded. */
  private static final Pattern ELSEWHERE =
      Pattern.compile("(?:\\p{Alpha}[\\w+.-]+:|~|\\$)[^/]*/.*|\\p{Alpha}[\\w+.-]+:|[~$][^.]*");

  private LocalPath() {}

  /** Accepts {@code file:} and {@code ~}, and returns nothing for such as {@code hdfs:/x}. */
  public static Optional<File> of(String text) {
    String path = text.replaceFirst("(?i)^file:(//localhost(?=/)|//(?=~))?", "");
    if (path.equals("~") || path.startsWith("~/") || path.startsWith("~" + File.separator)) {
      return home().map(home -> new File(home, path.substring(1)));
    }
    return ELSEWHERE.matcher(path).matches()
        ? Optional.empty()
        : Optional.of(new File(path).getAbsoluteFile());
  }

  /** The JVM gives "?" as the home of a user without a name, as containers have them. */
  private static Optional<File> home() {
    return Optional.of(new File(System.getProperty("user.home", "")))
        .filter(File::isAbsolute)
        .or(() -> Optional.ofNullable(System.getenv("HOME")).map(File::new));
  }
}
