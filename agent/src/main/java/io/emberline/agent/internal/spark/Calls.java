package io.emberline.agent.internal.spark;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls a library's method that takes arguments. Each call looks it up, so it is for rare use. */
public final class Calls {
  private Calls() {}

  public static Object on(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    return call(target.getClass(), target, name, arguments);
  }

  public static Object onClass(Class<?> type, String name, Object... arguments)
      throws ReflectiveOperationException {
    return call(type, null, name, arguments);
  }

  private static Object call(
      Class<?> type, @Nullable Object target, String name, Object[] arguments)
      throws ReflectiveOperationException {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        method.trySetAccessible();
        try {
          return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
          throw new IllegalStateException(name + " failed: " + e.getCause(), e);
        }
      }
    }
    throw new NoSuchMethodException(type.getName() + "." + name);
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return fits;
  }
}
