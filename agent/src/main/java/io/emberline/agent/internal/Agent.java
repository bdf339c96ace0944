package io.emberline.agent.internal;

import io.emberline.agent.internal.bus.Observation;
import io.emberline.agent.internal.bus.Observer;
import io.emberline.agent.internal.bus.PrivateQueue;
import io.emberline.agent.internal.connectors.Catalogue;
import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.naming.DatasetNames;
import io.emberline.agent.internal.runs.DriverExit;
import io.emberline.agent.internal.runs.Emitter;
import io.emberline.agent.internal.runs.RunTracker;
import io.emberline.agent.internal.spark.Contexts;
import io.emberline.agent.internal.spark.Scala;
import io.emberline.settings.internal.Keys;
import io.emberline.settings.internal.Settings;
import io.emberline.transports.internal.Delivery;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Wires the agent to one SparkContext. All but the wiring waits for the first event. */
public final class Agent {
  private final SparkContext spark;
  private final SparkConf conf;
  private final DriverExit driverExit = new DriverExit();
  private @Nullable Settings settings;
  private volatile @Nullable Catalogue catalogue;
  private @Nullable RunTracker tracker;
  private boolean triedToStart;

  private Agent(SparkContext spark, SparkConf conf) {
    this.spark = spark;
    this.conf = conf;
  }

  /** Returns where to send the shared queue's events, or null if they are not wanted. */
  public static @Nullable Consumer<SparkListenerEvent> attach(@Nullable SparkConf given) {
    SparkContext spark = Contexts.current();
    if (spark == null) {
      throw new IllegalStateException("there is no SparkContext to listen to");
    }
    SparkConf conf = given != null ? given : spark.conf();
    if (isTrue(conf.get("spark.openlineage.disabled", null))
        || isTrue(System.getenv("OPENLINEAGE_DISABLED"))
        || PrivateQueue.isAttached(spark)) {
      return null;
    }
    Agent agent = new Agent(spark, conf);
    agent.driverExit.watch();
    return PrivateQueue.attach(spark, new Observer(spark, agent::catalogue), agent::accept);
  }

  private static boolean isTrue(@Nullable String value) {
    return value != null && value.trim().equalsIgnoreCase("true");
  }

  private synchronized Settings settings() {
    if (settings == null) {
      settings = Settings.load(Scala.options(conf.getAll()), System.getenv());
    }
    return settings;
  }

  private Catalogue catalogue() {
    Catalogue known = catalogue;
    return known != null ? known : loadCatalogue();
  }

  private synchronized Catalogue loadCatalogue() {
    Catalogue known = catalogue;
    if (known == null) {
      known = Catalogue.of(Registry.connectors(settings()), new DatasetNames(settings()));
      catalogue = known;
    }
    return known;
  }

  private void accept(Observation observation) {
    if (!triedToStart) {
      triedToStart = true;
      if (!settings().get(Keys.DISABLED)) {
        tracker = start(settings());
      }
    }
    if (tracker != null) {
      tracker.accept(observation);
    }
  }

  private RunTracker start(Settings loaded) {
    Delivery delivery = Delivery.open(loaded);
    Emitter emitter = new Emitter(loaded, conf, delivery::send);
    LoggerFactory.getLogger(Agent.class)
        .info("Emberline {} sends lineage to {}", Emitter.VERSION, delivery.destination());
    Guard.run("register its metrics", () -> DeliveryMetrics.register(spark, delivery.counters()));
    return new RunTracker(spark, loaded, catalogue(), emitter, driverExit, delivery::close);
  }
}
