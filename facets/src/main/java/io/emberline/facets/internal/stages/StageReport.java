package io.emberline.facets.internal.stages;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.auto.value.AutoValue;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.facets.internal.StreamedFacet;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** The {@code emberline_stages} run facet: where a run's time went, and what to try about it. */
@AutoValue
public abstract class StageReport implements StreamedFacet {
  private static final int MAX_BRIEF_ITEMS = 20;

  /** The most tasks that could run at once; empty if no executor was announced. */
  public abstract OptionalInt slots();

  /** The time of all the run's tasks, failed ones too. */
  public abstract OptionalLong taskMillis();

  /** The time in which none of the run's tasks ran. */
  public abstract OptionalLong driverMillis();

  public abstract Optional<Forecast> forecast();

  public abstract int shuffleCount();

  /** The ids of the chain of stages that set the run's length, first to last. */
  public abstract List<Integer> criticalPath();

  /** The stages that ran, by start. */
  public abstract List<StageSummary> stages();

  /** How many more stages ran than are listed. */
  public abstract int omittedStages();

  /** Those that would save most come first. */
  public abstract List<Finding> findings();

  abstract Builder toBuilder();

  public static Builder builder() {
    return new AutoValue_StageReport.Builder();
  }

  @Override
  public final String key() {
    return "emberline_stages";
  }

  @Override
  public final String schemaUrl() {
    return SchemaUrls.own("1-1-0/EmberlineStagesRunFacet");
  }

  @Override
  public final void writeFields(JsonGenerator json) throws IOException {
    new StageJson(json).write(this);
  }

  /** Keeps the stages that failed, have findings or took longest, without their lists. */
  @Override
  public final StageReport withoutDetail() {
    List<Finding> findings = findings().subList(0, Math.min(MAX_BRIEF_ITEMS, findings().size()));
    Set<OptionalInt> named = findings.stream().map(Finding::stageId).collect(Collectors.toSet());
    Set<Integer> kept =
        stages().stream()
            .sorted(
                Comparator.comparing((StageSummary s) -> s.status() == StageStatus.SUCCEEDED)
                    .thenComparing(s -> !named.contains(OptionalInt.of(s.stageId())))
                    .thenComparingLong(s -> s.startMillis() - s.endMillis().orElse(Long.MAX_VALUE)))
            .limit(MAX_BRIEF_ITEMS)
            .map(StageSummary::stageId)
            .collect(Collectors.toSet());
    List<StageSummary> brief =
        stages().stream()
            .filter(stage -> kept.contains(stage.stageId()))
            .map(StageSummary::withoutDetail)
            .collect(Collectors.toList());
    int omitted = omittedStages() + stages().size() - brief.size();
    return toBuilder().stages(brief).omittedStages(omitted).findings(findings).build();
  }

  /** Builds a report; the optional figures start out empty. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder slots(int value);

    public abstract Builder taskMillis(long value);

    public abstract Builder driverMillis(long value);

    public abstract Builder forecast(Forecast value);

    public abstract Builder shuffleCount(int value);

    public abstract Builder criticalPath(List<Integer> value);

    public abstract Builder stages(List<StageSummary> value);

    public abstract Builder omittedStages(int value);

    public abstract Builder findings(List<Finding> value);

    public abstract StageReport build();
  }
}
