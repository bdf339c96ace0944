package io.emberline.agent.internal.runs;

import io.emberline.agent.internal.connectors.iceberg.IcebergConnector;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.facets.internal.EventWriter;
import io.emberline.facets.internal.Redactor;
import io.emberline.facets.internal.RunEvent;
import io.emberline.facets.internal.RunRef;
import io.emberline.transports.Envelope;
import io.emberline.transports.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
  private static final long DEFAULT_MAX_EVENT_BYTES = 900 * 1024;

  private final EventWriter writer;
  private final Consumer<Envelope> destination;
  private final Redactor redactor;
  private final @Nullable Pattern sparkRedaction;
  private final Set<String> warned = new HashSet<>();

  public Emitter(Settings settings, SparkConf conf, Consumer<Envelope> destination) {
    this.destination = destination;
    writer =
        new EventWriter(
            settings
                .text("emberline.producer")
                .orElse("pkg:maven/io.emberline/emberline-spark@" + VERSION),
            disabledFacets(settings),
            settings.bytes("emberline.event.maxSize", DEFAULT_MAX_EVENT_BYTES));
    redactor = Redactor.PATTERNS.knowing(settings.secrets()).knowing(secretsOf(conf));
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

  private static Set<String> disabledFacets(Settings settings) {
    Set<String> disabled = new HashSet<>();
    for (String key : settings.map("facets").keySet()) {
      int dot = key.lastIndexOf('.');
      if (dot > 0
          && key.substring(dot + 1).equalsIgnoreCase("disabled")
          && settings.flag("facets." + key, false)) {
        disabled.add(key.substring(0, dot));
      }
    }
    if (settings.flag(IcebergConnector.REPORTER_DISABLED, false)) {
      disabled.addAll(Set.of("icebergScanReport", "icebergCommitReport"));
    }
    return disabled;
  }

  /** Only keys that end like a credential: others name classes, files and endpoints. */
  private static List<String> secretsOf(SparkConf conf) {
    List<String> secrets = new ArrayList<>();
    for (Map.Entry<String, String> setting : Scala.options(conf.getAll()).entrySet()) {
      String key = setting.getKey();
      String lastWord = key.substring(key.lastIndexOf('.') + 1);
      if (Redactor.isSecretKey(lastWord) || (lastWord.equals("key") && Redactor.isSecretKey(key))) {
        secrets.add(setting.getValue());
      }
    }
    return secrets;
  }

  /** Cleans free text of credentials: the application's, these, and whatever looks like one. */
  String mask(String text, Collection<String> secrets) {
    String masked = redactor.knowing(secrets).mask(text);
    return sparkRedaction == null
        ? masked
        : sparkRedaction.matcher(masked).replaceAll(Redactor.MASK);
  }

  void emit(RunEvent event, RunRef root) {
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
