package io.emberline.agent.internal.lineage.logged;

import io.emberline.agent.internal.lineage.catalog.LoggedTables;
import io.emberline.agent.internal.lineage.naming.NamingContext;
import io.emberline.agent.internal.lineage.naming.Schemas;
import io.emberline.agent.internal.runs.RunScope;
import io.emberline.agent.spi.Connector;
import io.emberline.agent.spi.LoggedEndpoint;
import io.emberline.agent.spi.LoggedUse;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the places in one logged run to the connectors. */
public final class LoggedContext extends NamingContext {
  public final RunScope scope;

  /** The sources of the streaming query, if the run is one of its batches. */
  public final List<URI> watchedFolders = new ArrayList<>(0);

  final LoggedLineage application;

  LoggedContext(LoggedLineage application, RunScope scope) {
    super(application.names, new Schemas(), application.secrets(), scope.problems());
    this.application = application;
    this.scope = scope;
  }

  @Override
  public @Nullable URI qualify(@Nullable String path) {
    return application.settings.qualify(path);
  }

  @Override
  public @Nullable String setting(String key) {
    return application.settings.get(key);
  }

  public Set<String> settingKeys() {
    return application.settings.all().keySet();
  }

  @Override
  public LoggedTables tables() {
    return new LoggedTables(
        () -> application.settings.local("spark-warehouse"),
        application.names,
        application.memory,
        this);
  }

  /** A connector that fails is passed over, so that a more general one can still answer. */
  public @Nullable LoggedUse ask(LoggedEndpoint endpoint) {
    for (Connector connector : application.connectors) {
      try {
        LoggedUse use = connector.logged(endpoint, this);
        if (use != null) {
          return use;
        }
      } catch (RuntimeException | LinkageError e) {
        scope.problems().add("ask " + connector.getClass().getName(), e);
      }
    }
    return null;
  }
}
