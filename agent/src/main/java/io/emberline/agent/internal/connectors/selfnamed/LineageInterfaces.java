package io.emberline.agent.internal.connectors.selfnamed;

import io.emberline.agent.spi.spark.Accessor;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connector's copy of OpenLineage's {@code spark-extension-interfaces}. Each connector
 * relocates them, so a copy is found through the interfaces that an object implements.
 */
final class LineageInterfaces {
  private static final String PACKAGE = ".extension.v1";
  private static final String VISITOR = ".lifecycle.plan.SparkOpenLineageExtensionVisitor";

  /** The interfaces take the name of the listener's event, and this one asks for everything. */
  private static final String EVENT =
      "org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd";

  private final ClassValue<Optional<Object>> visitors;

  /**
   * @param simpleName the interface to look for, such as {@code LineageRelation}
   */
  LineageInterfaces(String simpleName) {
    visitors =
        new ClassValue<>() {
          @Override
          protected Optional<Object> computeValue(Class<?> type) {
            return supertypes(type)
                .filter(own -> own.getName().endsWith(PACKAGE + "." + simpleName))
                .findFirst()
                .map(LineageInterfaces::newVisitor);
          }
        };
  }

  private static Stream<Class<?>> supertypes(@Nullable Class<?> type) {
    return type == null
        ? Stream.empty()
        : Stream.concat(
            Stream.of(type),
            Stream.concat(Stream.of(type.getInterfaces()), Stream.of(type.getSuperclass()))
                .flatMap(LineageInterfaces::supertypes));
  }

  private static Object newVisitor(Class<?> implemented) {
    String name = implemented.getPackageName() + VISITOR;
    try {
      return Class.forName(name, true, implemented.getClassLoader()).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the connector has no usable " + name, e);
    }
  }

  boolean isImplementedBy(Object node) {
    return visitors.get(node.getClass()).isPresent();
  }

  /** Returns what the node says of itself, as maps and lists. */
  Map<?, ?> ask(Object node) {
    return (Map<?, ?>) Accessor.require(visitor(node), "apply", node, EVENT);
  }

  Map<?, ?> ask(Object provider, Object sqlContext, Object parameters) {
    return (Map<?, ?>)
        Accessor.require(visitor(provider), "apply", provider, EVENT, sqlContext, parameters);
  }

  private Object visitor(Object node) {
    return visitors.get(node.getClass()).orElseThrow();
  }
}
