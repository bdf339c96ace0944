package io.emberline.agent.internal.plantext;

import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The paths of a file scan, from text such as {@code InMemoryFileIndex(3 paths)[s3://a/b, ...]}.
 * Spark cuts such a list, and in some places a path in it, at {@code
 * spark.sql.maxMetadataStringLength}.
 */
@AutoValue
public abstract class PathList {
  public static final int UNKNOWN_COUNT = -1;

  private static final Pattern LIST =
      Pattern.compile("([\\w$]*+) ?(?:\\((\\d{1,9}) paths\\))?\\[(.*)", Pattern.DOTALL);
  private static final Pattern REST = Pattern.compile(", \\.\\.\\.(?: (\\d{1,9}) entries)?]$");
  private static final Pattern END = Pattern.compile("(?:]|\\.\\.\\.)$");
  private static final Pattern BETWEEN_PATHS = Pattern.compile(", (?=[A-Za-z][\\w+.-]*:/|/)");

  /** Spark 3.1 ends a list at this length without a sign. Later ones give the count. */
  private static final int SILENT_LIMIT = 100;

  /** The class of the file index, which tells Delta's tables and logs from plain files. */
  public abstract String index();

  /** The paths that stand there whole. */
  public abstract List<String> paths();

  /** How many paths the scan had. */
  public abstract int count();

  /** The first path, or as much of it as is there. */
  abstract String beginning();

  public final boolean isWhole() {
    return count() == paths().size();
  }

  /**
   * Returns null for text of another shape.
   *
   * @param mayEndSilently whether a list without a count may lack paths
   */
  public static @Nullable PathList parse(String text, boolean mayEndSilently) {
    Matcher list = LIST.matcher(text);
    if (!list.matches()) {
      return null;
    }
    String body = list.group(3);
    int count = list.group(2) == null ? UNKNOWN_COUNT : Integer.parseInt(list.group(2));
    Matcher rest = REST.matcher(body);
    boolean hasRest = rest.find();
    boolean endsInPath = !hasRest && !body.endsWith("]");
    body = hasRest ? body.substring(0, rest.start()) : END.matcher(body).replaceFirst("");
    List<String> paths = new ArrayList<>(List.of(BETWEEN_PATHS.split(body, -1)));
    paths.remove("");
    String beginning = paths.isEmpty() ? "" : paths.get(0);
    if (endsInPath && !paths.isEmpty()) {
      paths.remove(paths.size() - 1);
      beginning = paths.isEmpty() ? beginning.replaceFirst(",.{0,12}$", "") : beginning;
    } else if (hasRest && rest.group(1) != null) {
      count = paths.size() + Integer.parseInt(rest.group(1));
    } else if (!hasRest && !endsInPath && count == UNKNOWN_COUNT) {
      count = mayEndSilently && text.length() >= SILENT_LIMIT ? UNKNOWN_COUNT : paths.size();
    }
    paths.removeIf(path -> path.contains(Arguments.REDACTED));
    return new AutoValue_PathList(list.group(1), List.copyOf(paths), count, beginning);
  }

  /** Whether another mention, which has its first path whole, may be of the same scan. */
  final boolean agreesWith(PathList other) {
    return index().equals(other.index())
        && !other.paths().isEmpty()
        && (count() == UNKNOWN_COUNT || other.count() == count())
        && (paths().isEmpty()
            ? other.beginning().startsWith(beginning())
            : other.beginning().equals(beginning()));
  }

  final PathList completedBy(PathList other) {
    List<String> longer = other.paths().size() > paths().size() ? other.paths() : paths();
    return new AutoValue_PathList(index(), longer, other.count(), other.beginning());
  }
}
