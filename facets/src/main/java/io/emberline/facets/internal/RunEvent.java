package io.emberline.facets.internal;

import com.google.auto.value.AutoValue;
import io.emberline.facets.Dataset;
import io.emberline.facets.Facet;
import io.emberline.facets.Problem;
import java.util.List;

/** One OpenLineage run event, before it is serialised. */
@AutoValue
public abstract class RunEvent {
  /** The moments of a run. */
  public enum Type {
    START,
    RUNNING,
    COMPLETE,
    FAIL,
    ABORT
  }

  public abstract Type type();

  public abstract long timeMillis();

  public abstract RunRef run();

  public abstract List<Facet> runFacets();

  public abstract List<Facet> jobFacets();

  public abstract List<Dataset> inputs();

  public abstract List<Dataset> outputs();

  /** What could not be understood, for the {@code extractionError} facet. */
  public abstract List<Problem> problems();

  public abstract Builder toBuilder();

  public static Builder of(Type type, long timeMillis, RunRef run) {
    return new AutoValue_RunEvent.Builder()
        .type(type)
        .timeMillis(timeMillis)
        .run(run)
        .runFacets(List.of())
        .jobFacets(List.of())
        .inputs(List.of())
        .outputs(List.of())
        .problems(List.of());
  }

  /** Collects an event's parts. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder type(Type type);

    abstract Builder timeMillis(long timeMillis);

    abstract Builder run(RunRef run);

    public abstract Builder runFacets(List<Facet> facets);

    public abstract Builder jobFacets(List<Facet> facets);

    public abstract Builder inputs(List<Dataset> inputs);

    public abstract Builder outputs(List<Dataset> outputs);

    public abstract Builder problems(List<Problem> problems);

    public abstract RunEvent build();
  }
}
