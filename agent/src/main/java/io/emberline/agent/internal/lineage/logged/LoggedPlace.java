package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.plantext.Arguments;
import io.emberline.agent.internal.plantext.PathList;
import io.emberline.agent.internal.plantext.TableId;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.Naming;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Describes a node of a logged plan, or a place inside one of Spark's commands, to the connectors.
 */
public final class LoggedPlace implements LoggedEndpoint {
  private static final Pattern QUOTED_TABLE = Pattern.compile("(?:^|, )((?:`[^`]+`\\.)+`[^`]+`)");
  private static final Pattern MODE =
      Pattern.compile(", (Append|Overwrite|ErrorIfExists|Ignore)(?:, |$)");

  public final LoggedContext context;
  public final Arguments arguments;

  /** The paths of a scan of files. */
  public @Nullable PathList paths;

  /** The top node of the plan that holds a scan. */
  public String topNode = "";

  private final Kind kind;
  private final String className;
  private @Nullable String path;
  private @Nullable TableIdentifier table;

  /**
   * @param printed the class, or an instance as Java prints it
   */
  public LoggedPlace(LoggedContext context, Kind kind, String printed, String text) {
    this.context = context;
    this.kind = kind;
    className = printed.replaceFirst("@\\p{XDigit}+$", "");
    arguments = new Arguments(text);
    table = kind == Kind.COMMAND ? findTable(QUOTED_TABLE) : null;
  }

  /** Returns null unless the text is a name. */
  public static @Nullable TableIdentifier parseTable(@Nullable String text) {
    TableId id = TableId.parse(text);
    return id == null ? null : tableOf(id.catalog(), id.path());
  }

  public static TableIdentifier tableOf(String catalog, List<String> path) {
    String name = path.get(path.size() - 1);
    String database = String.join(".", path.subList(0, path.size() - 1));
    return database.isEmpty() && catalog.equals(TableId.SESSION_CATALOG)
        ? TableIdentifier.apply(name)
        : TableIdentifier.apply(name, Option.apply(database), Option.apply(catalog));
  }

  public LoggedPlace at(@Nullable String path) {
    this.path = path;
    return this;
  }

  public LoggedPlace named(@Nullable TableIdentifier table) {
    this.table = table;
    return this;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public String className() {
    return className;
  }

  @Override
  public @Nullable URI location(Naming naming) {
    return context.qualify(path != null ? path : options().get("path"));
  }

  @Override
  public @Nullable TableIdentifier table() {
    return table;
  }

  @Override
  public Map<String, String> options() {
    return kind == Kind.PROVIDER ? Arguments.options(arguments.part(1)) : Map.of();
  }

  @Override
  public @Nullable SaveMode saveMode() {
    String mode = find(MODE);
    return mode == null ? null : SaveMode.valueOf(mode);
  }

  @Override
  public String text() {
    return arguments.text();
  }

  @Override
  public @Nullable String find(Pattern pattern) {
    return arguments.find(pattern);
  }

  @Override
  public @Nullable URI findLocation(Pattern pattern) {
    return context.qualify(find(pattern));
  }

  @Override
  public @Nullable TableIdentifier findTable(Pattern pattern) {
    return parseTable(find(pattern));
  }
}
