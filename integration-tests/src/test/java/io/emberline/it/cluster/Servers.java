package io.emberline.it.cluster;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Hands a scenario the servers that it takes as parameters. Each starts once, on first use. */
final class Servers implements ParameterResolver {
  /** Has a constructor without parameters, which returns when the server answers. */
  interface Server extends AutoCloseable {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return Server.class.isAssignableFrom(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(Servers.class))
        .getOrComputeIfAbsent(parameter.getParameter().getType());
  }
}
