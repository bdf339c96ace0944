package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.bus.SessionSettings;
import io.emberline.agent.internal.connectors.Catalogue;
import io.emberline.agent.internal.naming.JobNames;
import io.emberline.agent.internal.naming.Namespaces;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import io.emberline.facets.internal.StandardFacets;
import io.emberline.facets.internal.stages.Usage;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.openlineage.client.utils.UUIDUtils;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** The application's own run, and what all runs below it share. */
final class Application {
  private static final String PREFIX = "spark.openlineage.";
  private static final int REMEMBERED_SESSIONS = 64;

  final SparkContext spark;
  final Catalogue catalogue;
  final Emitter emitter;
  final ConfiguredFacets facets;
  final RunOptions options;

  private final Settings settings;
  private final RunRef self;
  private final Owner ownerOfActions;
  private final Run run;
  private final Map<SessionSettings, Owner> sessionOwners = new HashMap<>();
  private @Nullable Ending lastFailure;

  Application(SparkContext spark, Settings settings, Catalogue catalogue, Emitter emitter) {
    this.spark = spark;
    this.settings = settings;
    this.catalogue = catalogue;
    this.emitter = emitter;
    facets = new ConfiguredFacets(spark, settings);
    options = new RunOptions(settings);
    String name =
        JobNames.normalize(settings.get(Keys.APP_NAME).orElseGet(() -> givenName(spark.conf())));
    UUID id =
        settings
            .get(Keys.APPLICATION_RUN_ID)
            .map(value -> Parents.runId("applicationRunId", value))
            .orElseGet(() -> newRunId(spark.startTime()));
    String namespace = Namespaces.portable(settings.get(Keys.NAMESPACE));
    self = RunRef.of(id, namespace, name.isEmpty() ? "unknown" : name);
    Parents parents = Parents.from(settings::text);
    RunRef root = parents == null ? self : parents.root();
    ownerOfActions = Owner.of(namespace, self.jobName(), self, root);
    Owner ownOwner =
        Owner.of(namespace, self.jobName(), parents == null ? null : parents.parent(), root);
    run = new Run(this, ownOwner, self, spark.startTime());
    run.addJobFacet(StandardFacets.jobType("NONE", "APPLICATION"));
    run.addRunFacet(facets.sparkProperties(null));
  }

  /** Glue's own name for an application holds the id of the run, so the job's name stands in. */
  private static String givenName(SparkConf conf) {
    String name = conf.get("spark.app.name", "unknown");
    String glueJob = conf.get("spark.glue.JOB_NAME", "");
    return !glueJob.isEmpty() && name.startsWith("nativespark-" + glueJob + "-") ? glueJob : name;
  }

  static UUID newRunId(long timeMillis) {
    return UUIDUtils.generateNewUUID(Instant.ofEpochMilli(timeMillis));
  }

  void start() {
    run.start(new Report());
  }

  void actionEnded(Ending ending) {
    if (ending.type() != RunEvent.Type.ABORT) {
      lastFailure = ending.succeeded() ? null : ending;
    }
  }

  /**
   * @param death why the driver is dying, if it was seen to
   */
  void end(long time, @Nullable Ending death, @Nullable Usage usage) {
    run.addRunFacet(usage);
    Ending failure =
        death != null && (lastFailure == null || death.hasStackTrace()) ? death : lastFailure;
    run.end(failure != null ? failure : Ending.COMPLETE, time, new Report());
  }

  Owner ownerOf(@Nullable SessionSettings session) {
    if (session == null) {
      return ownerOfActions;
    }
    if (sessionOwners.size() >= REMEMBERED_SESSIONS) {
      sessionOwners.clear();
    }
    return sessionOwners.computeIfAbsent(session, this::readOwner);
  }

  private Owner readOwner(SessionSettings session) {
    Function<String, Optional<String>> values =
        key ->
            Optional.ofNullable(session.values().get(PREFIX + key))
                .map(String::trim)
                .filter(v -> !v.isEmpty());
    // A session inherits the application's keys. Those must not beat, or pass for, its own parent.
    Predicate<String> isOwn = key -> !values.apply(key).equals(settings.text(key));
    Parents parents =
        isOwn.test("context") || isOwn.test("parentRunId")
            ? Parents.from(
                key -> {
                  boolean isInherited =
                      key.equals("context")
                          ? !isOwn.test(key)
                          : key.startsWith("root") && !isOwn.test("rootParentRunId");
                  return isInherited ? Optional.empty() : values.apply(key);
                })
            : null;
    return Owner.of(
        values.apply("namespace").map(Namespaces::portable).orElse(self.namespace()),
        values.apply("appName").map(JobNames::normalize).orElse(self.jobName()),
        parents == null ? self : parents.parent(),
        parents == null ? ownerOfActions.root() : parents.root());
  }
}
