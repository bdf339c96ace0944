package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.connectors.Measured;
import io.emberline.facets.Dataset;
import io.emberline.facets.Facet;
import io.emberline.facets.Lifecycle;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's events: a START, perhaps some RUNNING, and one ending, whatever it is asked for. */
final class Run {
  private static final Logger LOG = LoggerFactory.getLogger(Run.class);

  private final Application application;
  private final Owner owner;
  private final RunRef self;
  private final long startTime;
  private final List<Facet> runFacets = new ArrayList<>();
  private final List<Facet> jobFacets = new ArrayList<>();
  private boolean hasStarted;
  private boolean hasEnded;

  Run(Application application, Owner owner, RunRef self, long startTime) {
    this.application = application;
    this.owner = owner;
    this.self = self;
    this.startTime = startTime;
    if (owner.parentFacet() != null) {
      runFacets.add(owner.parentFacet());
    }
    runFacets.addAll(application.facets.runFacets());
    jobFacets.addAll(application.facets.jobFacets());
  }

  /**
   * Makes the run of the job {@code <application>.<command>[.<suffix>]}.
   *
   * @param suffix names what the job writes
   */
  static Run of(
      Application application,
      Owner owner,
      String command,
      @Nullable String suffix,
      long startTime) {
    String name = owner.appName() + "." + command;
    if (suffix != null && application.options.appendsDatasetName) {
      name += "." + suffix.replace('.', '_');
    }
    RunRef self = RunRef.of(Application.newRunId(startTime), owner.namespace(), name);
    return new Run(application, owner, self, startTime);
  }

  void addRunFacet(@Nullable Facet facet) {
    if (facet != null) {
      runFacets.add(facet);
    }
  }

  void addJobFacet(Facet facet) {
    jobFacets.add(facet);
  }

  /** Names the report's datasets, leaving out all that is true only once the run has ended. */
  void start(Report known) {
    if (hasStarted) {
      return;
    }
    hasStarted = true;
    List<Dataset> inputs = new ArrayList<>(known.inputs.values());
    inputs.replaceAll(Measured::bare);
    List<Dataset> outputs = new ArrayList<>(known.outputs.values());
    outputs.replaceAll(Run::planned);
    List<Facet> facets = new ArrayList<>(runFacets);
    facets.add(application.facets.applicationDetails());
    emit(
        RunEvent.of(RunEvent.Type.START, startTime, self)
            .runFacets(facets)
            .inputs(inputs)
            .outputs(outputs));
  }

  /** Consumers act on DROP and RENAME as soon as they see them, so those wait for success. */
  private static Dataset planned(Dataset output) {
    Lifecycle change = output.lifecycle();
    boolean waits = change == Lifecycle.DROP || change == Lifecycle.RENAME;
    return Report.unwritten(output).toBuilder()
        .columnLineage(null)
        .lifecycle(waits ? null : change)
        .build();
  }

  void running(long time, Report report) {
    start(report);
    if (!hasEnded) {
      report(RunEvent.Type.RUNNING, time, report, null);
    }
  }

  void end(Ending ending, long time, Report report) {
    start(report);
    if (!hasEnded) {
      hasEnded = true;
      Ending clean = ending.masked(text -> application.emitter.mask(text, report.secrets));
      report(ending.type(), Math.max(time, startTime), report, clean.errorFacet());
    }
  }

  private void report(RunEvent.Type type, long time, Report report, @Nullable Facet error) {
    List<Facet> facets = new ArrayList<>(runFacets);
    if (error != null) {
      facets.add(error);
    }
    if (report.stages != null) {
      facets.add(report.stages);
      report
          .stages
          .findings()
          .forEach(finding -> LOG.warn("{}: {}", self.jobName(), finding.message()));
    }
    List<String> problems = new ArrayList<>(report.problems.messages());
    problems.replaceAll(problem -> application.emitter.mask(problem, report.secrets));
    emit(
        RunEvent.of(type, time, self)
            .runFacets(facets)
            .inputs(List.copyOf(report.inputs.values()))
            .outputs(List.copyOf(report.outputs.values()))
            .problems(problems));
  }

  private void emit(RunEvent.Builder event) {
    application.emitter.emit(event.jobFacets(jobFacets).build(), owner.root());
  }
}
