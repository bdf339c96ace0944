package io.emberline.agent.internal.connectors;

import io.emberline.agent.internal.guard.Problems;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.naming.Metastore;
import io.emberline.agent.internal.naming.Schemas;
import io.emberline.facets.Dataset;
import io.emberline.facets.SchemaField;
import io.emberline.settings.internal.Redactor;
import java.net.URI;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What connectors may use while they describe one execution or RDD job. */
public final class Context {
  private final Catalogue catalogue;
  private final SparkContext spark;
  private final @Nullable SparkSession session;
  private final Problems problems;
  private final Set<String> secrets;
  private final List<Object> notes = new ArrayList<>(0);
  private final IdentityHashMap<Object, Source> sources = new IdentityHashMap<>(4);
  private boolean metUnknown;
  private boolean hasEnded;

  /**
   * @param secrets collects the credentials met, so that the run's messages can be cleaned of them
   */
  public Context(
      Catalogue catalogue,
      SparkContext spark,
      @Nullable SparkSession session,
      Problems problems,
      Set<String> secrets) {
    this.catalogue = catalogue;
    this.spark = spark;
    this.session = session;
    this.problems = problems;
    this.secrets = secrets;
  }

  public DatasetNames names() {
    return catalogue.names();
  }

  public RddOrigins origins() {
    return catalogue.origins();
  }

  public SparkContext spark() {
    return spark;
  }

  /** Only executions have a session; an RDD job has none. */
  public SparkSession session() {
    return Objects.requireNonNull(session, "an RDD job has no session");
  }

  public Metastore metastore() {
    return new Metastore(session(), names());
  }

  public Problems problems() {
    return problems;
  }

  public List<SchemaField> schema(StructType type) {
    return Schemas.of(type, problems);
  }

  /** Completes a path as the user typed it. */
  public URI qualify(String path) {
    return DatasetNames.qualify(path, spark);
  }

  /** Remembers the credentials among a source's or sink's options, and returns the options. */
  public Map<String, String> hidingSecrets(Map<String, String> options) {
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (Redactor.isSecretKey(option.getKey())) {
        secrets.add(option.getValue());
      }
    }
    return options;
  }

  public void addNotes(List<?> more) {
    notes.addAll(more);
  }

  /** Returns the latest note of a type, such as one from {@link Connector#before}. */
  public <T> Optional<T> note(Class<T> type) {
    for (int i = notes.size() - 1; i >= 0; i--) {
      if (type.isInstance(notes.get(i))) {
        return Optional.of(type.cast(notes.get(i)));
      }
    }
    return Optional.empty();
  }

  /** Reports a source or sink that nobody knows. Its action still gets a run. */
  public void unknown(String what, Object connector) {
    unknown("Unknown " + what + " " + connector.getClass().getName());
  }

  /** Reports why a source or sink of a known kind has no name. Its action still gets a run. */
  public void unknown(String problem) {
    metUnknown = true;
    problems.add(problem);
  }

  /** Whether the execution has ended. A sink that is named later is then described again. */
  public boolean hasEnded() {
    return hasEnded;
  }

  public void end() {
    hasEnded = true;
  }

  public boolean metUnknown() {
    return metUnknown;
  }

  /** Describes a leaf, once however often the plans of this execution hold it. */
  public Source source(LogicalPlan leaf) {
    Object key = leaf instanceof LogicalRelation ? ((LogicalRelation) leaf).relation() : leaf;
    Source source = sources.get(key);
    if (source == null) {
      V2Table table = problems.attempt("read a table's node", () -> V2Table.in(leaf));
      source = table != null ? readTable(table) : first("source", key, c -> c.source(leaf, this));
      source = source == null ? Source.NONE : source;
      sources.put(key, source);
    }
    return source;
  }

  public Source readTable(V2Table table) {
    hidingSecrets(table.options());
    Source source = first("source", table.table(), c -> c.readTable(table, this));
    return source == null ? Source.NONE : source;
  }

  public Sink writeTable(V2Table table) {
    hidingSecrets(table.options());
    Sink sink = first("sink", table.table(), c -> c.writeTable(table, this));
    return sink == null ? Sink.NONE : sink;
  }

  public List<Dataset> rdd(RDD<?> leaf) {
    List<Dataset> datasets = first("source", leaf, c -> c.rdd(leaf, this));
    return datasets == null ? List.of() : datasets;
  }

  /** Describes a command. Null, without complaint, for one that no connector takes for a write. */
  public @Nullable Sink sink(LogicalPlan command) {
    return ask("sink", command, c -> c.sink(command, this));
  }

  private <T> @Nullable T first(
      String what, Object subject, Function<Connector, @Nullable T> question) {
    T answer = ask(what, subject, question);
    if (answer == null) {
      unknown(what, subject);
    }
    return answer;
  }

  /** A connector that fails is passed over, so that a more general one can still answer. */
  private <T> @Nullable T ask(
      String what, Object subject, Function<Connector, @Nullable T> question) {
    for (Connector connector : catalogue.connectors()) {
      try {
        T answer = question.apply(connector);
        if (answer != null) {
          return answer;
        }
      } catch (Throwable e) {
        metUnknown = true;
        problems.add("describe the " + what + " " + subject.getClass().getName(), e);
      }
    }
    return null;
  }
}
