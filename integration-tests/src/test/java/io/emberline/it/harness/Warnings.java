package io.emberline.it.harness;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;

/** Collects what the agent logs as a warning or worse, until it is closed. */
public final class Warnings extends AbstractAppender implements AutoCloseable {
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final LoggerConfig agentLog =
      ((LoggerContext) LogManager.getContext(false))
          .getConfiguration()
          .getLoggerConfig("io.emberline");

  public Warnings() {
    super("warnings", null, null, true, null);
    start();
    agentLog.addAppender(this, org.apache.logging.log4j.Level.WARN, null);
  }

  @Override
  public void append(LogEvent event) {
    lines.add(event.getMessage().getFormattedMessage());
  }

  public List<String> lines() {
    return lines;
  }

  @Override
  public void close() {
    agentLog.removeAppender(getName());
  }
}
