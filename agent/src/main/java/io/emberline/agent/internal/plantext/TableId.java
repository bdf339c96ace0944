package io.emberline.agent.internal.plantext;

import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's name, from text such as {@code `spark_catalog`.`shop`.`orders`} or {@code shop.orders}.
 */
@AutoValue
public abstract class TableId {
  public static final String SESSION_CATALOG = "spark_catalog";
  public static final String UNKNOWN_CATALOG = "";

  private static final String PART = "`[^`]++`|[\\p{L}\\p{N}_$-]++";
  private static final Pattern ONE_PART = Pattern.compile(PART);
  private static final Pattern WHOLE =
      Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + ")){0,9}");

  public abstract String catalog();

  /** The database, or the levels of the namespace, and then the table. */
  public abstract List<String> path();

  public static TableId of(String catalog, List<String> path) {
    return new AutoValue_TableId(catalog, List.copyOf(path));
  }

  /** Returns null unless the text is a name. Of three parts or more, the first is the catalog. */
  public static @Nullable TableId parse(@Nullable String text) {
    List<String> parts = parts(text);
    if (parts.isEmpty()) {
      return null;
    }
    return parts.size() < 3
        ? of(SESSION_CATALOG, parts)
        : of(parts.get(0), parts.subList(1, parts.size()));
  }

  /** Returns no parts unless the text is a name. */
  public static List<String> parts(@Nullable String text) {
    List<String> parts = new ArrayList<>();
    if (text != null && WHOLE.matcher(text).matches()) {
      for (Matcher part = ONE_PART.matcher(text); part.find(); ) {
        parts.add(part.group().replace("`", ""));
      }
    }
    return parts;
  }

  public final String table() {
    return path().get(path().size() - 1);
  }

  /** As in {@code shop.orders}. */
  public final String inCatalog() {
    return String.join(".", path());
  }

  /** As a user would write it. */
  public final String shown() {
    return (catalog().equals(SESSION_CATALOG) || catalog().equals(UNKNOWN_CATALOG)
            ? ""
            : catalog() + ".")
        + inCatalog();
  }
}
