package io.emberline.agent.internal.connectors.iceberg;

import io.emberline.agent.internal.guard.Guard;
import io.emberline.agent.internal.spark.Calls;
import io.emberline.agent.internal.spark.Member;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts our listener and our metrics reporter into Iceberg, beside the user's. */
final class Hooks {
  private static final Member TRANSACTION = Member.field("this$0");

  /** A listener cannot be taken out again, so each copy of Iceberg gets one for good. */
  private static final ClassValue<Hooks> BY_LIBRARY =
      new ClassValue<>() {
        @Override
        protected Hooks computeValue(Class<?> listeners) {
          return new Hooks(listeners);
        }
      };

  private final Class<?> listeners;
  private @Nullable Object reporter;

  private Hooks(Class<?> listeners) {
    this.listeners = listeners;
  }

  /** Listens to the Iceberg of this class loader. Returns null if it has none. */
  static @Nullable Hooks listen(@Nullable ClassLoader loader) throws ReflectiveOperationException {
    Class<?> listeners;
    try {
      listeners = Class.forName("org.apache.iceberg.events.Listeners", false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
    Hooks hooks = BY_LIBRARY.get(listeners);
    hooks.register();
    return hooks;
  }

  private synchronized Object register() throws ReflectiveOperationException {
    if (reporter == null) {
      Object made = implement("metrics.MetricsReporter", "report", Commits::reported);
      Calls.onClass(
          listeners,
          "register",
          implement("events.Listener", "notify", Commits::made),
          type("events.CreateSnapshotEvent"));
      reporter = made;
    }
    return reporter;
  }

  /**
   * A table keeps the reporter that its catalog had when it was loaded, and catalogs cache tables.
   * So ours is added to the table itself, or to the transaction that creates it.
   */
  void reportCommitsOf(Object table) throws ReflectiveOperationException {
    Object transaction = TRANSACTION.find(table);
    Object holder = transaction != null ? transaction : table;
    Class<?> owner = type(transaction != null ? "BaseTransaction" : "BaseTable");
    if (owner.isInstance(holder)) {
      Field field = owner.getDeclaredField("reporter");
      field.setAccessible(true);
      field.set(
          holder,
          Calls.onClass(
              type("metrics.MetricsReporters"), "combine", field.get(holder), register()));
    }
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.iceberg." + name, true, listeners.getClassLoader());
  }

  private Object implement(String name, String callback, Consumer<Object> consumer)
      throws ClassNotFoundException {
    return Proxy.newProxyInstance(
        listeners.getClassLoader(),
        new Class<?>[] {type(name)},
        (self, method, arguments) -> {
          switch (method.getName()) {
            case "equals":
              return self == arguments[0];
            case "hashCode":
              return System.identityHashCode(self);
            case "toString":
              return "Emberline's " + name;
            default:
              if (method.getName().equals(callback)) {
                Guard.run("hear of an Iceberg commit", () -> consumer.accept(arguments[0]));
              }
              return null;
          }
        });
  }
}
