package io.emberline.settings.internal;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Records what this module logs during a test. */
final class Warnings extends ListAppender<ILoggingEvent>
    implements BeforeEachCallback, AfterEachCallback {
  private final Logger logger = (Logger) LoggerFactory.getLogger(Settings.class);

  @Override
  public void beforeEach(ExtensionContext context) {
    start();
    logger.addAppender(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    logger.detachAppender(this);
  }

  List<String> all() {
    return list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.toList());
  }
}
