package io.emberline.agent.internal.stores.selfnamed;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.agent.spi.spark.Scala;
import java.net.URI;
import java.util.List;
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
  private static final URI PRODUCER = URI.create("pkg:maven/io.emberline/emberline-spark");

  /** The interfaces take the name of the listener's event, and this one asks for everything. */
  private static final String EVENT =
      "org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd";

  private final ClassValue<Optional<Class<?>>> copies;
  private final ClassValue<Object> visitors =
      new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> copy) {
          return newVisitor(copy);
        }
      };

  /**
   * @param simpleName the interface to look for, such as {@code LineageRelation}
   */
  LineageInterfaces(String simpleName) {
    copies =
        new ClassValue<>() {
          @Override
          protected Optional<Class<?>> computeValue(Class<?> type) {
            return supertypes(type)
                .filter(own -> own.getName().endsWith(PACKAGE + "." + simpleName))
                .findFirst();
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
    return copies.get(node.getClass()).isPresent();
  }

  /** Returns what the node says of itself, as maps and lists. */
  Map<?, ?> ask(Object node) {
    return (Map<?, ?>) Accessor.require(visitor(node), "apply", node, EVENT);
  }

  Map<?, ?> ask(Object provider, Object sqlContext, Object parameters) {
    return (Map<?, ?>)
        Accessor.require(visitor(provider), "apply", provider, EVENT, sqlContext, parameters);
  }

  /**
   * Returns the inputs or outputs of a plan's node. The visitor would give only the inputs of a
   * node that has both, so the node is asked itself.
   */
  List<Object> list(Object node, String getter) {
    try {
      Class<?> client = copy(node).getMethods()[0].getParameterTypes()[1];
      Object builders = client.getConstructor(URI.class).newInstance(PRODUCER);
      return Scala.list(Accessor.call(node, getter, EVENT, builders), Object.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the connector has no usable OpenLineage client", e);
    }
  }

  private Object visitor(Object node) {
    return visitors.get(copy(node));
  }

  private Class<?> copy(Object node) {
    return copies.get(node.getClass()).orElseThrow();
  }
}
