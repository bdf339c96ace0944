package io.emberline.transports.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Records the log during a test. */
public final class Logs extends AppenderBase<ILoggingEvent>
    implements BeforeEachCallback, AfterEachCallback {
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final List<ILoggingEvent> lines = new CopyOnWriteArrayList<>();

  @Override
  public void beforeEach(ExtensionContext context) {
    start();
    root.addAppender(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    root.detachAppender(this);
  }

  @Override
  protected void append(ILoggingEvent line) {
    lines.add(line);
  }

  /** Returns this project's warnings. */
  public List<String> warnings() {
    return lines.stream()
        .filter(line -> line.getLevel().isGreaterOrEqual(Level.WARN))
        .filter(line -> line.getLoggerName().startsWith("io.emberline"))
        .map(ILoggingEvent::getFormattedMessage)
        .collect(Collectors.toList());
  }

  public String all() {
    return lines.stream()
        .map(line -> line.getLoggerName() + " " + line.getFormattedMessage())
        .collect(Collectors.joining("\n"));
  }
}
