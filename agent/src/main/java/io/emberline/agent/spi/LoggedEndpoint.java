package io.emberline.agent.spi;

import java.net.URI;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** A place that is read or written, as the text of an event log has it. */
public interface LoggedEndpoint extends Place {
  /** Says what {@link #className} and {@link #text} are. */
  enum Kind {
    /** The file index or the relation of a plan's leaf, or else the node's name; and its line. */
    SCAN,
    /** A command, and its arguments. */
    COMMAND,
    /** The provider of a V1 save, and the arguments of the save. */
    PROVIDER,
    /** The writer of a V2 table, and the arguments of the write; for a DELETE, the table's name. */
    TABLE,
    /** The V2 catalog of a table that is created, altered or dropped, and the arguments. */
    CATALOG,
    /** A streaming query's source or sink, and how its progress reports describe it. */
    STREAM,
    /** The method that made an RDD without parents, and that RDD's name. */
    RDD
  }

  Kind kind();

  /** It may hold credentials, so quote only what is plainly a name. */
  String text();

  /** Returns the first group of the first match in the text, unless Spark has redacted it. */
  @Nullable String find(Pattern pattern);

  @Nullable URI findLocation(Pattern pattern);

  @Nullable TableIdentifier findTable(Pattern pattern);

  /** Returns the class of a command, and an empty string for the other kinds. */
  default String command() {
    return kind() == Kind.COMMAND ? className() : "";
  }
}
