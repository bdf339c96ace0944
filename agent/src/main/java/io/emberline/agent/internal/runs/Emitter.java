package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.guard.privacy.Secrets;
import io.emberline.agent.spi.FacetProvider;
import io.emberline.facets.Problem;
import io.emberline.facets.internal.EventWriter;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.event.Envelope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one exit for events: it masks and serialises them, and warns once of each problem that they
 * name.
 */
public final class Emitter {
  public static final String VERSION = readVersion();

  private static final Logger LOG = LoggerFactory.getLogger(Emitter.class);
  private static final int MAX_WARNINGS = 200;

  private final EventWriter writer;
  private final Consumer<Envelope> destination;
  private final UserFacets userFacets;

  private final Set<Problem> warned = new HashSet<>();

  public Emitter(Settings settings, List<FacetProvider> providers, Consumer<Envelope> destination) {
    userFacets = new UserFacets(providers);
    this.destination = destination;
    writer =
        new EventWriter(
            settings.get(Keys.PRODUCER).orElse("pkg:maven/io.emberline/emberline-spark@" + VERSION),
            settings.get(Keys.DISABLED_FACETS),
            settings.get(Keys.EVENT_MAX_SIZE));
  }

  private static String readVersion() {
    try (InputStream text = Emitter.class.getResourceAsStream("/io/emberline/agent/version.txt")) {
      return text == null ? "unknown" : new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return "unknown";
    }
  }

  void emit(RunEvent own, RunRef root, Secrets secrets) {
    RunEvent event = userFacets.addTo(own);
    String job = secrets.name(event.run().jobName());
    if (!event.problems().isEmpty()) {
      List<Problem> problems = new ArrayList<>(event.problems());
      problems.replaceAll(problem -> Problem.of(problem.code(), secrets.error(problem.message())));
      problems.forEach(problem -> warnOnce(job, problem));
      event = event.toBuilder().problems(problems).build();
    }
    byte[] json = writer.write(event, secrets, shed -> warnOnce(job, shed));
    destination.accept(
        Envelope.of(
            event.run().runId(),
            event.type().name(),
            secrets.name(root.namespace()),
            secrets.name(root.jobName()),
            json));
  }

  private void warnOnce(String job, Problem problem) {
    if (warned.size() < MAX_WARNINGS && warned.add(problem)) {
      LOG.warn("The lineage of {} is incomplete: {}", job, problem.message());
    }
  }
}
