package io.emberline.cli.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.emberline.cli.internal.baseline.Band;
import io.emberline.cli.internal.exit.Failure;
import io.emberline.cli.internal.flows.Flow;
import io.emberline.cli.internal.flows.Round;
import io.emberline.cli.internal.input.Event;
import io.emberline.cli.internal.rules.AlertKind;
import io.emberline.facets.internal.SchemaUrls;
import io.emberline.facets.internal.names.StableNames;
import io.emberline.facets.internal.read.DatasetUse;
import io.emberline.facets.internal.read.Name;
import io.emberline.facets.internal.text.Units;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Resend;
import io.emberline.transports.internal.Resend.Fate;
import io.emberline.transports.internal.event.Envelope;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Sends verdicts as OpenLineage runs of the job {@code <application>.check}. The datasets are its
 * inputs, since that is where Marquez looks for {@code dataQualityAssertions}.
 */
final class AssertionSender implements AutoCloseable {
  private static final String EVENT_SCHEMA =
      "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent";
  private static final String FACET_SCHEMA =
      SchemaUrls.standard("1-1-0", "DataQualityAssertionsDatasetFacet");

  private final Resend session;
  private final String producer;
  private final Predicate<Alert> blocks;
  private final CatalogFacets facets = new CatalogFacets();

  /** {@code blocks} tells the alerts that fail the command from those that only warn. */
  AssertionSender(Settings settings, Predicate<Alert> blocks) {
    try {
      session = new Resend(settings);
    } catch (IllegalArgumentException badSetting) {
      throw new Failure(String.valueOf(badSetting.getMessage()));
    }
    String version =
        Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "dev");
    producer =
        settings.get(Keys.PRODUCER).orElse("pkg:maven/io.emberline/emberline-cli@" + version);
    this.blocks = blocks;
  }

  /** Must be shown the events that are judged. */
  Consumer<Event> reader() {
    return facets;
  }

  /** Old verdicts too get the owners of the latest round, so that they undo no change of owner. */
  void send(Verdict verdict, Round latest) {
    Map<Name, Map<AlertKind, ObjectNode>> assertions = assertions(verdict);
    if (assertions.isEmpty()) {
      return;
    }
    // The same round gives the same run, so that checking it again adds no second one.
    String round =
        "check " + verdict.round().leader().applicationId() + " " + verdict.round().start();
    ObjectNode event =
        JsonNodeFactory.instance
            .objectNode()
            .put("eventTime", Instant.now().toString())
            .put("producer", producer)
            .put("schemaURL", EVENT_SCHEMA);
    event.putObject("run").put("runId", UUID.nameUUIDFromBytes(round.getBytes(UTF_8)).toString());
    event
        .putObject("job")
        .put("namespace", verdict.application().namespace())
        .put("name", StableNames.application(verdict.application().name()) + ".check");
    event.putArray("outputs");
    ArrayNode inputs = event.putArray("inputs");
    assertions
        .keySet()
        .forEach(
            name -> inputs.addObject().put("namespace", name.namespace()).put("name", name.name()));
    facets.addTo(event, Iterables.concat(latest.runs(), List.of(latest.leader())));
    send(event, "START");
    for (JsonNode input : inputs) {
      input
          .withObject("/inputFacets/dataQualityAssertions")
          .put("_producer", producer)
          .put("_schemaURL", FACET_SCHEMA)
          .putArray("assertions")
          .addAll(assertions.getOrDefault(Name.of(input), Map.of()).values());
    }
    send(event, "COMPLETE");
  }

  private void send(ObjectNode event, String type) {
    event.put("eventType", type);
    try {
      session.send(Envelope.read(event, event.toString().getBytes(UTF_8)));
    } catch (IllegalArgumentException badSetting) {
      throw new Failure(String.valueOf(badSetting.getMessage()));
    }
  }

  /** By the dataset's name as the job sent it, which is the one that the consumer knows. */
  private Map<Name, Map<AlertKind, ObjectNode>> assertions(Verdict verdict) {
    Map<Name, Map<AlertKind, ObjectNode>> byDataset = new LinkedHashMap<>();
    Function<DatasetUse, Map<AlertKind, ObjectNode>> of =
        use -> byDataset.computeIfAbsent(use.name(), name -> new TreeMap<>());
    for (Flow flow : verdict.round().flows()) {
      Band band = verdict.expectedRows().get(flow);
      long rows = flow.rows().orElse(0);
      if (band != null && band.contains((double) rows)) {
        of.apply(flow.lastUse())
            .put(AlertKind.VOLUME, withFigures(assertion(AlertKind.VOLUME, true), band, rows));
      }
    }
    for (Alert alert : verdict.alerts()) {
      ObjectNode failed =
          assertion(alert.kind(), false)
              .put("severity", blocks.test(alert) ? "error" : "warn")
              .put("description", alert.messageForOthers());
      alert.band().ifPresent(band -> withFigures(failed, band, alert.value().orElseThrow()));
      alert.use().ifPresent(use -> of.apply(use).put(alert.kind(), failed));
    }
    return byDataset;
  }

  private static ObjectNode assertion(AlertKind kind, boolean success) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("assertion", kind.name())
        .put("success", success);
  }

  private static ObjectNode withFigures(ObjectNode assertion, Band band, long value) {
    return assertion
        .put("expected", Math.round(band.low()) + " to " + Math.round(band.high()))
        .put("actual", Long.toString(value));
  }

  @Override
  public void close() {
    session.close();
  }

  /** Once it is closed: what went wrong, if some events did not arrive. */
  Optional<String> trouble() {
    long lost = session.count(Fate.REFUSED) + session.count(Fate.UNDELIVERED);
    return lost == 0
        ? Optional.empty()
        : Optional.of(
            Units.count(lost, "event") + " with assertions did not reach " + session.destination());
  }
}
