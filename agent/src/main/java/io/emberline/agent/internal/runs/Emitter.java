package io.emberline.agent.internal.runs;

import io.emberline.agent.spi.FacetProvider;
import io.emberline.agent.spi.spark.Scala;
import io.emberline.facets.internal.EventWriter;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Redactor;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one exit for events: it serialises them, and warns once of each problem that they name. */
public final class Emitter {
  public static final String VERSION = readVersion();

  private static final Logger LOG = LoggerFactory.getLogger(Emitter.class);
  private static final int MAX_WARNINGS = 200;

  private final EventWriter writer;
  private final Consumer<Envelope> destination;
  private final UserFacets userFacets;
  private final Redactor redactor;
  private final @Nullable Pattern sparkRedaction;
  private final Set<String> warned = new HashSet<>();

  public Emitter(
      Settings settings,
      SparkConf conf,
      List<FacetProvider> providers,
      Consumer<Envelope> destination) {
    userFacets = new UserFacets(providers);
    this.destination = destination;
    writer =
        new EventWriter(
            settings.get(Keys.PRODUCER).orElse("pkg:maven/io.emberline/emberline-spark@" + VERSION),
            settings.get(Keys.DISABLED_FACETS),
            settings.get(Keys.EVENT_MAX_SIZE));
    redactor = settings.redactor().knowingSecretsOf(Scala.options(conf.getAll()));
    String regex =
        conf.get("spark.sql.redaction.string.regex", conf.get("spark.redaction.string.regex", ""));
    sparkRedaction = regex.isEmpty() ? null : Pattern.compile(regex);
  }

  private static String readVersion() {
    try (InputStream text = Emitter.class.getResourceAsStream("/io/emberline/agent/version.txt")) {
      return text == null ? "unknown" : new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return "unknown";
    }
  }

  /** Cleans free text of credentials: the application's, these, and whatever looks like one. */
  String mask(String text, Collection<String> secrets) {
    String masked = redactor.knowing(secrets).mask(text);
    return sparkRedaction == null
        ? masked
        : sparkRedaction.matcher(masked).replaceAll(Redactor.MASK);
  }

  void emit(RunEvent own, RunRef root) {
    RunEvent event = userFacets.addTo(own, text -> mask(text, List.of()));
    String job = event.run().jobName();
    for (String problem : event.problems()) {
      warnOnce(job, problem);
    }
    byte[] json = writer.write(event, shed -> warnOnce(job, shed));
    destination.accept(
        Envelope.of(
            event.run().runId(), event.type().name(), root.namespace(), root.jobName(), json));
  }

  private void warnOnce(String job, String problem) {
    if (warned.size() < MAX_WARNINGS && warned.add(problem)) {
      LOG.warn("The lineage of {} is incomplete: {}", job, problem);
    }
  }
}
