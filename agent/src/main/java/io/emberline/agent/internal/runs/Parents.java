package io.emberline.agent.internal.runs;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.auto.value.AutoValue;
import io.emberline.agent.internal.lineage.naming.Namespaces;
import io.emberline.facets.internal.RunRef;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The orchestrator's run that owns an application or a session, and the root above it. */
@AutoValue
abstract class Parents {
  private static final Logger LOG = LoggerFactory.getLogger(Parents.class);

  abstract RunRef parent();

  abstract RunRef root();

  /**
   * Returns null if no parent is set, or only part of one.
   *
   * @param settings gives the value of a key, without the {@code spark.openlineage.} prefix
   */
  static @Nullable Parents from(Function<String, Optional<String>> settings) {
    Parents fromContext = settings.apply("context").map(Parents::fromContext).orElse(null);
    if (fromContext != null) {
      return fromContext;
    }
    RunRef parent = fromKeys(settings, "parent");
    return parent == null ? null : of(parent, fromKeys(settings, "rootParent"));
  }

  private static Parents of(RunRef parent, @Nullable RunRef root) {
    return new AutoValue_Parents(parent, root == null ? parent : root);
  }

  private static @Nullable RunRef fromKeys(
      Function<String, Optional<String>> settings, String prefix) {
    Optional<String> namespace = settings.apply(prefix + "JobNamespace");
    Optional<String> name = settings.apply(prefix + "JobName");
    Optional<String> id = settings.apply(prefix + "RunId");
    if (namespace.isPresent() && name.isPresent() && id.isPresent()) {
      UUID runId = runId(prefix + "RunId", id.get());
      return runId == null
          ? null
          : RunRef.of(runId, Namespaces.portable(namespace.get()), name.get());
    }
    if (namespace.isPresent() || name.isPresent() || id.isPresent()) {
      LOG.warn(
          "spark.openlineage.{}JobNamespace, {}JobName and {}RunId are ignored unless all are set",
          prefix,
          prefix,
          prefix);
    }
    return null;
  }

  static @Nullable UUID runId(String key, String value) {
    try {
      return UUID.fromString(value);
    } catch (IllegalArgumentException e) {
      LOG.warn("spark.openlineage.{} is ignored: '{}' is not a UUID", key, value);
      return null;
    }
  }

  private static @Nullable Parents fromContext(String json) {
    try {
      Map<String, Object> parent =
          child(new ObjectMapper().readValue(json, Object.class), "parent");
      Map<String, Object> root = child(parent, "root");
      return of(runAndJob(parent), root.isEmpty() ? null : runAndJob(root));
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn(
          "spark.openlineage.context is ignored: it must be JSON with parent.run.runId, "
              + "parent.job.namespace and parent.job.name");
      return null;
    }
  }

  private static RunRef runAndJob(Map<String, Object> holder) {
    Map<String, Object> run = child(holder, "run");
    Map<String, Object> job = child(holder, "job");
    return RunRef.of(
        UUID.fromString(text(run, "runId")),
        Namespaces.portable(text(job, "namespace")),
        text(job, "name"),
        child(run, "facets"),
        child(job, "facets"));
  }

  @SuppressWarnings("unchecked") // JSON objects have string keys
  private static Map<String, Object> child(Object holder, String key) {
    Object value = holder instanceof Map ? ((Map<?, ?>) holder).get(key) : null;
    return value instanceof Map ? (Map<String, Object>) value : Map.of();
  }

  private static String text(Map<String, Object> holder, String key) {
    Object value = holder.get(key);
    if (!(value instanceof String)) {
      throw new IllegalArgumentException(key);
    }
    return (String) value;
  }
}
