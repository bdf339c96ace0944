package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.input.capture.RunKey;
import io.emberline.agent.internal.lineage.naming.JobNames;
import io.emberline.facets.Dataset;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The settings that decide which actions become runs, and what those are called. */
public final class RunOptions {
  final Duration streamingInterval;

  private final boolean reportsReadOnly;
  private final boolean reportsRddJobs;
  private final boolean appendsDatasetName;
  private final boolean hasStableNames;
  private final List<String> allowedNodes;
  private final List<String> deniedNodes;

  RunOptions(Settings settings) {
    streamingInterval = settings.get(Keys.STREAMING_INTERVAL);
    reportsReadOnly = settings.get(Keys.READ_ONLY_RUNS);
    reportsRddJobs = !settings.get(Keys.RDD_EVENTS_DISABLED);
    appendsDatasetName = settings.get(Keys.APPEND_DATASET_NAME);
    hasStableNames = settings.get(Keys.NAMES) == Keys.NameStyle.STABLE;
    allowedNodes = settings.get(Keys.ALLOWED_NODES);
    deniedNodes = settings.get(Keys.DENIED_NODES);
  }

  /** Returns the keys whose values a run takes from its session, as they were at its start. */
  public static List<String> sessionKeys(Settings settings) {
    List<String> keys = new ArrayList<>(ConfiguredFacets.capturedKeys(settings));
    JobScopes.SESSION_KEYS.forEach(key -> keys.add(JobScopes.PREFIX + key));
    return keys;
  }

  /** An allowed node gets a run whatever else would silence it. */
  boolean wants(RunKey key, Footprint summary) {
    String root = summary.rootClass();
    boolean isAllowed = root != null && allowedNodes.contains(root);
    if ((root != null && !isAllowed && deniedNodes.contains(root))
        || (key.kind() == RunKey.Kind.JOB && !reportsRddJobs)) {
      return false;
    }
    switch (summary.effect()) {
      case WRITES:
        return true;
      case READS:
        return reportsReadOnly || isAllowed;
      default:
        return false;
    }
  }

  String appName(String given) {
    String name = Redactor.PATTERNS.mask(given); // normalised, a credential has no shape
    return JobNames.normalize(hasStableNames ? StableNames.application(name) : name);
  }

  /** Returns {@code <application>.<command>[.<what it writes>]}, or a name that lasts. */
  String jobName(String application, Footprint summary) {
    boolean isNamedByUser = summary.command().indexOf('.') >= 0;
    if (hasStableNames && !isNamedByUser) {
      String name =
          StableNames.job(application, namesOf(summary.outputs()), namesOf(summary.inputs()));
      return name.equals(application) ? application + ".unknown" : name;
    }
    String suffix = summary.jobSuffix();
    return application
        + "."
        + summary.command()
        + (suffix != null && appendsDatasetName
            ? "." + Redactor.PATTERNS.mask(suffix).replace('.', '_')
            : "");
  }

  private static List<String> namesOf(List<Dataset> datasets) {
    return datasets.stream().map(dataset -> dataset.name().name()).collect(Collectors.toList());
  }
}
