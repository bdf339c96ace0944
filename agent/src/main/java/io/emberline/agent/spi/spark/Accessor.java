package io.emberline.agent.spi.spark;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A getter or field that cannot be linked at compile time, because its signature differs between
 * Sparks or its library is not a dependency. It is resolved once per class.
 *
 * <p>A member is named with the simple names of the classes that should have it, as in {@code
 * "InsertIntoHiveTable|InsertIntoHiveDirCommand.query"}. Reading one that is gone throws, so that
 * the run's {@code extractionError} names it, unless it was declared {@link #ifPresent}.
 */
public final class Accessor {
  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private final String path;
  private final String name;
  private final boolean isField;
  private final boolean isRequired;
  private final @Nullable Class<?> owner;
  private @Nullable MethodHandle ownerHandle;
  private final ClassValue<Optional<MethodHandle>> handles =
      new ClassValue<>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> type) {
          return Optional.ofNullable(resolve(type));
        }
      };

  private Accessor(String path, boolean isField, boolean isRequired, @Nullable Class<?> owner) {
    this.path = path;
    this.name = path.substring(path.lastIndexOf('.') + 1);
    this.isField = isField;
    this.isRequired = isRequired;
    this.owner = owner;
  }

  /** A method without arguments, looked up on each target's class. It need not be public. */
  public static Accessor method(String path) {
    return new Accessor(path, false, true, null);
  }

  /** A method that one known type declares: a single look-up then serves all of its subclasses. */
  public static Accessor method(Class<?> owner, String name) {
    return new Accessor(owner.getSimpleName() + "." + name, false, true, owner);
  }

  /** A field. Reading the field behind a lazy val gives null instead of computing or blocking. */
  public static Accessor field(String path) {
    return new Accessor(path, true, true, null);
  }

  /** Returns the same member for targets that need not have it: reading it then gives nothing. */
  public Accessor ifPresent() {
    return new Accessor(path, isField, false, owner);
  }

  public boolean existsOn(Object target) {
    return handle(target) != null;
  }

  /** Returns the value, or null if it or the target is null. */
  public @Nullable Object find(@Nullable Object target) {
    if (target == null) {
      return null;
    }
    MethodHandle handle = handle(target);
    if (handle == null) {
      if (isRequired) {
        throw new IllegalStateException(target.getClass().getName() + " has no member " + name);
      }
      return null;
    }
    try {
      return (Object) handle.invokeExact(target);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(name + " failed: " + e, e);
    }
  }

  /** Returns the value, which must be there. */
  public Object get(Object target) {
    Object value = find(target);
    if (value == null) {
      throw new IllegalStateException(target.getClass().getName() + " has no " + name);
    }
    return value;
  }

  public <T> T get(Object target, Class<T> type) {
    return type.cast(get(target));
  }

  /** Returns the value if it is of this type, taken out of a Scala Option or a Java Optional. */
  public <T> Optional<T> optional(@Nullable Object target, Class<T> type) {
    return Optional.ofNullable(Scala.unwrap(find(target))).filter(type::isInstance).map(type::cast);
  }

  /** Returns the items of a collection, an array or an Option. */
  public <T> List<T> list(@Nullable Object target, Class<T> type) {
    return Scala.list(find(target), type);
  }

  /**
   * Calls a public method that takes arguments; a static one if the target is a class. Each call
   * looks the method up, so it is for rare use.
   */
  public static @Nullable Object call(Object target, String name, Object... arguments) {
    Class<?> type = target instanceof Class ? (Class<?>) target : target.getClass();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        method.trySetAccessible();
        try {
          return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
          Throwable cause = e.getCause() != null ? e.getCause() : e;
          throw new IllegalStateException(name + " failed: " + cause, cause);
        }
      }
    }
    throw new IllegalStateException(type.getName() + " has no method " + name);
  }

  /** Like {@link #call}, for a method that must return something. */
  public static Object require(Object target, String name, Object... arguments) {
    Object result = call(target, name, arguments);
    if (result == null) {
      throw new IllegalStateException(name + " returned nothing");
    }
    return result;
  }

  /** Loads a class of the library that another object belongs to. */
  public static Class<?> type(String name, Object ofLibrary) {
    try {
      return Class.forName(name, false, ofLibrary.getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("there is no class " + name, e);
    }
  }

  @Override
  public String toString() {
    return path;
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return fits;
  }

  private @Nullable MethodHandle handle(Object target) {
    if (owner == null) {
      return handles.get(target.getClass()).orElse(null);
    }
    if (ownerHandle == null) {
      ownerHandle = resolve(owner);
    }
    return owner.isInstance(target) ? ownerHandle : null;
  }

  private @Nullable MethodHandle resolve(Class<?> type) {
    try {
      return isField ? fieldOf(type) : methodOf(type);
    } catch (IllegalAccessException | NoSuchMethodException e) {
      return null;
    }
  }

  private MethodHandle methodOf(Class<?> type)
      throws IllegalAccessException, NoSuchMethodException {
    Method method = null;
    for (Class<?> level = type; level != null && method == null; level = level.getSuperclass()) {
      try {
        method = level.getDeclaredMethod(name);
      } catch (NoSuchMethodException e) {
        // Perhaps the superclass declares it.
      }
    }
    method = method != null ? method : type.getMethod(name); // an interface's default method
    method.trySetAccessible();
    return MethodHandles.lookup().unreflect(method).asType(GETTER);
  }

  private @Nullable MethodHandle fieldOf(Class<?> type) throws IllegalAccessException {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        // Scala prefixes a private field with its class's name when a companion uses it.
        if (field.getName().equals(name) || field.getName().endsWith("$$" + name)) {
          field.trySetAccessible();
          MethodHandle getter = MethodHandles.lookup().unreflectGetter(field);
          // Scala 2.13 makes the fields of an object static.
          boolean isStatic = getter.type().parameterCount() == 0;
          return (isStatic ? MethodHandles.dropArguments(getter, 0, Object.class) : getter)
              .asType(GETTER);
        }
      }
    }
    return null;
  }
}
