package io.emberline.transports.internal.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.emberline.settings.internal.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Loads the user's extensions of openlineage-java, which are compiled against its published names
 * although the agent's jar holds it under others.
 *
 * <p>Classes are found through the calling thread's context class loader. One that cannot be used
 * raises an {@link IllegalArgumentException} whose message is fit for a warning.
 */
public final class Plugins {
  private Plugins() {}

  /** Returns a new instance, made by the constructor without parameters. */
  public static <T> T instantiate(String className, Class<T> type) {
    Class<? extends T> found = load(className, type);
    return within(
        found,
        () -> {
          try {
            Constructor<? extends T> constructor = found.getDeclaredConstructor();
            constructor.trySetAccessible();
            return constructor.newInstance();
          } catch (ReflectiveOperationException | LinkageError e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IllegalArgumentException("cannot create " + className + ": " + cause, e);
          }
        });
  }

  /** Returns a class that extends or implements the given one. */
  public static <T> Class<? extends T> load(String className, Class<T> type) {
    Class<?> found;
    try {
      found = Relocation.isShaded() ? Relocated.load(className) : classPath().loadClass(className);
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(className + " is not on the class path", e);
    } catch (LinkageError e) {
      throw new IllegalArgumentException("cannot load " + className + ": " + e, e);
    }
    if (!type.isAssignableFrom(found)) {
      throw new IllegalArgumentException(className + " is no " + type.getSimpleName());
    }
    return found.asSubclass(type);
  }

  /** Returns a new instance whose properties are the given settings. */
  public static <T> T bind(Settings settings, Class<T> type) {
    return within(type, () -> Binder.bind(settings, type));
  }

  /** Runs a plug-in's code with its own loader as the context, where its services are found. */
  public static <T> T call(Object plugIn, Supplier<T> work) {
    return within(plugIn.getClass(), work);
  }

  /** Returns the class names of the services of one of the library's types, but for its own. */
  public static Set<String> services(Class<?> type) {
    String library = Relocation.LIBRARY.replace('/', '.');
    Set<String> names = new LinkedHashSet<>();
    try {
      String file =
          "META-INF/services/" + type.getName().substring(type.getName().indexOf(library));
      for (URL services : Collections.list(classPath().getResources(file))) {
        try (InputStream in = services.openStream()) {
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .forEach(l -> names.add(l.split("#", 2)[0].strip()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    names.remove("");
    for (String own : Set.of("Console", "File", "Http", "Kafka", "Composite", "Transform")) {
      names.remove(library + "transports." + own + "TransportBuilder");
    }
    return names;
  }

  /** Returns the loader that sees the user's jars: the context's, if it also sees this one. */
  public static ClassLoader classPath() {
    ClassLoader own = Plugins.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try {
      return context != null && context.loadClass(Plugins.class.getName()) != null ? context : own;
    } catch (ClassNotFoundException e) {
      return own;
    }
  }

  private static <T> T within(Class<?> plugIn, Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    if (plugIn.getClassLoader() instanceof RelocatingLoader) {
      thread.setContextClassLoader(plugIn.getClassLoader());
    }
    try {
      return work.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** Keeps the last loader, so that the classes of one plug-in jar share their static state. */
  private static final class Relocated {
    private static WeakReference<RelocatingLoader> last = new WeakReference<>(null);

    static synchronized Class<?> load(String className) throws ClassNotFoundException {
      ClassLoader parent = classPath();
      RelocatingLoader loader =
          parent instanceof RelocatingLoader ? (RelocatingLoader) parent : last.get();
      if (loader == null || !(loader.equals(parent) || parent.equals(loader.getParent()))) {
        loader = new RelocatingLoader(parent);
        last = new WeakReference<>(loader);
      }
      return loader.loadPlugIn(className);
    }
  }
}
