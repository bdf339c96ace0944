package io.emberline.transports.internal.kafka;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The few calls to kafka-clients, by reflection: our own class loader may not see that jar. */
final class KafkaApi {
  private static final String PACKAGE = "org.apache.kafka.clients.producer.";

  private final Class<?> callback;
  private final Constructor<?> newProducer;
  private final Constructor<?> newRecord;
  private final Method send;
  private final Method close;
  private final Set<?> configNames;

  KafkaApi(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> producer = loader.loadClass(PACKAGE + "KafkaProducer");
    Class<?> record = loader.loadClass(PACKAGE + "ProducerRecord");
    callback = loader.loadClass(PACKAGE + "Callback");
    newProducer = producer.getConstructor(Map.class);
    newRecord = record.getConstructor(String.class, Object.class, Object.class);
    send = producer.getMethod("send", record, callback);
    close = producer.getMethod("close", Duration.class);
    configNames =
        (Set<?>) loader.loadClass(PACKAGE + "ProducerConfig").getMethod("configNames").invoke(null);
  }

  static boolean isVisibleTo(ClassLoader loader) {
    return loader.getResource(PACKAGE.replace('.', '/') + "KafkaProducer.class") != null;
  }

  Set<?> configNames() {
    return configNames;
  }

  Object newProducer(Map<String, Object> config) {
    return call(() -> newProducer.newInstance(config));
  }

  Future<?> send(
      Object producer, String topic, Object key, Object value, Consumer<Throwable> onFailure) {
    Object listener =
        Proxy.newProxyInstance(
            callback.getClassLoader(),
            new Class<?>[] {callback},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(onFailure, arguments);
              }
              if (arguments[1] != null) {
                onFailure.accept((Throwable) arguments[1]);
              }
              return null;
            });
    return (Future<?>)
        call(() -> send.invoke(producer, newRecord.newInstance(topic, key, value), listener));
  }

  void close(Object producer, Duration timeout) {
    call(() -> close.invoke(producer, timeout));
  }

  /**
   * Says whether a failure or a cause of it is of a class, or a subclass, with one of the names.
   */
  static boolean isA(Throwable failure, String... simpleNames) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
        if (Set.of(simpleNames).contains(type.getSimpleName())) {
          return true;
        }
      }
    }
    return false;
  }

  private static Object call(Callable<Object> reflective) {
    try {
      return reflective.call();
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException
          ? (RuntimeException) e.getCause()
          : new IllegalStateException(e.getCause());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
