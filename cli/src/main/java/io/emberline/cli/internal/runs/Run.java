package io.emberline.cli.internal.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.emberline.cli.internal.input.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** What the events seen so far say about one run. They may be merged in any order. */
@AutoValue
public abstract class Run {
  private static final List<String> REPORTED_FACETS = List.of("emberline_stages", "sql");

  /** The run as one event describes it. */
  public static Run of(Event event, Detail detail) {
    JsonNode json = event.json();
    JsonNode facets = json.at("/run/facets");
    JsonNode jobFacets = json.at("/job/facets");
    String type = json.path("eventType").asText();
    boolean everything = detail == Detail.EVERYTHING;
    return new AutoValue_Run.Builder()
            .id(json.at("/run/runId").asText())
            .job(Name.of(json.path("job")))
            .application(jobFacets.at("/jobType/jobType").asText().equals("APPLICATION"))
            .stream(jobFacets.at("/jobType/processingType").asText().equals("STREAMING"))
            .parentId(text(facets.at("/parent/run/runId")))
            .parentName(text(facets.at("/parent/job/name")))
            .status(Status.after(type))
            .start(type.equals("START") ? Optional.of(event.time()) : Optional.empty())
            .lastSeen(event.time())
            .inputs(merged(each(json.path("inputs"), input -> DatasetUse.input(input, detail))))
            .outputs(
                merged(each(json.path("outputs"), output -> DatasetUse.output(output, detail))))
            .findings(each(facets.at("/emberline_stages/findings"), Finding::of))
            .gaps(
                each(
                    facets.at("/extractionError/errors"),
                    gap -> Errors.gist(gap.path("errorMessage").asText())))
            .error(Errors.message(facets.path("errorMessage"), detail))
            .cause(Errors.cause(facets.path("errorMessage")))
            .facets(
                everything ? RawFacets.pick(REPORTED_FACETS, facets, jobFacets) : ImmutableMap.of())
            .build();
  }

  public abstract String id();

  public abstract Name job();

  /** Whether this is a Spark application's own run, the parent of its actions. */
  public abstract boolean application();

  public abstract boolean stream();

  public abstract Optional<String> parentId();

  public abstract Optional<String> parentName();

  public abstract Status status();

  /** Empty if the input holds no START. */
  public abstract Optional<Instant> start();

  /** The time of the ending, or of the latest event if there is none. */
  public abstract Instant lastSeen();

  public abstract ImmutableList<DatasetUse> inputs();

  public abstract ImmutableList<DatasetUse> outputs();

  public abstract ImmutableList<Finding> findings();

  /** What the sender could not understand, and so left out. */
  public abstract ImmutableList<String> gaps();

  public abstract Optional<String> error();

  /** The error's innermost cause, if it adds anything. */
  public abstract Optional<String> cause();

  /** JSON text by the facet's name. */
  public abstract ImmutableMap<String, String> facets();

  public boolean hasEnded() {
    return status() != Status.UNFINISHED;
  }

  /** Whether what it wrote is there: a stream commits as it goes, other runs only at their end. */
  public boolean hasCommitted() {
    return status() == Status.COMPLETE || stream();
  }

  /** From start to ending, if both are known. */
  public OptionalLong millis() {
    return hasEnded() ? millisSoFar() : OptionalLong.empty();
  }

  public OptionalLong millisSoFar() {
    return start().isPresent() && !start().get().isAfter(lastSeen())
        ? OptionalLong.of(Duration.between(start().get(), lastSeen()).toMillis())
        : OptionalLong.empty();
  }

  /** The job's name without the application's name, with which Spark's job names begin. */
  public String action() {
    String prefix = parentName().orElse("") + ".";
    return parentName().isPresent() && job().name().startsWith(prefix)
        ? job().name().substring(prefix.length())
        : job().name();
  }

  /** Adds what a further event says. An ending outranks other events, and a failure an ending. */
  public Run merge(Run other) {
    int rank = status().compareTo(other.status());
    boolean leads = rank > 0 || (rank == 0 && lastSeen().isAfter(other.lastSeen()));
    return leads ? filledFrom(other) : other.filledFrom(this);
  }

  private Run filledFrom(Run older) {
    // Some senders count rows while a write is under way; if it then fails, none were written.
    List<DatasetUse> olderOutputs =
        status().isBad() && !older.status().isBad() && !stream()
            ? each(older.outputs(), DatasetUse::withoutFigures)
            : older.outputs();
    return toBuilder().application(application() || older.application()).stream(
            stream() || older.stream())
        .parentId(parentId().or(older::parentId))
        .parentName(parentName().or(older::parentName))
        .start(
            start().map(time -> Comparators.min(time, older.start().orElse(time))).or(older::start))
        .inputs(merged(Iterables.concat(older.inputs(), inputs())))
        .outputs(merged(Iterables.concat(olderOutputs, outputs())))
        .findings(findings().isEmpty() ? older.findings() : findings())
        .gaps(gaps().isEmpty() ? older.gaps() : gaps())
        .error(error().or(older::error))
        .cause(cause().or(older::cause))
        .facets(RawFacets.overlay(older.facets(), facets()))
        .build();
  }

  private static ImmutableList<DatasetUse> merged(Iterable<DatasetUse> oldestFirst) {
    Map<Name, DatasetUse> byName = new LinkedHashMap<>();
    for (DatasetUse use : oldestFirst) {
      byName.merge(use.name(), use, (older, newer) -> newer.orElse(older));
    }
    return ImmutableList.copyOf(byName.values());
  }

  private static <T, R> ImmutableList<R> each(Iterable<T> items, Function<T, R> convert) {
    return ImmutableList.copyOf(Iterables.transform(items, convert::apply));
  }

  static Optional<String> text(JsonNode value) {
    return Optional.ofNullable(value.textValue()).filter(text -> !text.isBlank());
  }

  abstract Builder toBuilder();

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder id(String value);

    abstract Builder job(Name value);

    abstract Builder application(boolean value);

    abstract Builder stream(boolean value);

    abstract Builder parentId(Optional<String> value);

    abstract Builder parentName(Optional<String> value);

    abstract Builder status(Status value);

    abstract Builder start(Optional<Instant> value);

    abstract Builder lastSeen(Instant value);

    abstract Builder inputs(ImmutableList<DatasetUse> value);

    abstract Builder outputs(ImmutableList<DatasetUse> value);

    abstract Builder findings(ImmutableList<Finding> value);

    abstract Builder gaps(ImmutableList<String> value);

    abstract Builder error(Optional<String> value);

    abstract Builder cause(Optional<String> value);

    abstract Builder facets(ImmutableMap<String, String> value);

    abstract Run build();
  }
}
