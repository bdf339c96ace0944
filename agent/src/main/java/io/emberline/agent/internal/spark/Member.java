package io.emberline.agent.internal.spark;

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
 * Sparks or its library is not ours to depend on. It is resolved once per class.
 */
public final class Member {
  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private final String name;
  private final boolean isField;
  private final @Nullable Class<?> owner;
  private @Nullable MethodHandle ownerHandle;
  private final ClassValue<Optional<MethodHandle>> handles =
      new ClassValue<>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> type) {
          return Optional.ofNullable(isField ? findField(type) : findMethod(type));
        }
      };

  private Member(String name, boolean isField, @Nullable Class<?> owner) {
    this.name = name;
    this.isField = isField;
    this.owner = owner;
  }

  /** A method without arguments, looked up on each target's class. It need not be public. */
  public static Member method(String name) {
    return new Member(name, false, null);
  }

  /** A method that one known type declares: a single lookup then serves all of its subclasses. */
  public static Member method(Class<?> owner, String name) {
    return new Member(name, false, owner);
  }

  /** A field. Reading the field behind a lazy val gives null instead of computing or blocking. */
  public static Member field(String name) {
    return new Member(name, true, null);
  }

  public boolean existsOn(Object target) {
    return handle(target) != null;
  }

  /** Returns the value, or null if it is null or the target has no such member. */
  public @Nullable Object find(@Nullable Object target) {
    MethodHandle handle = target == null ? null : handle(target);
    if (handle == null) {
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

  /** Returns the value, taken out of a Scala Option or a Java Optional if it is in one. */
  public <T> Optional<T> optional(@Nullable Object target, Class<T> type) {
    return Optional.ofNullable(Scala.unwrap(find(target))).filter(type::isInstance).map(type::cast);
  }

  /** Returns the items of a collection or array, or none if the member is absent. */
  public <T> List<T> list(@Nullable Object target, Class<T> type) {
    return Scala.list(find(target), type);
  }

  private @Nullable MethodHandle handle(Object target) {
    if (owner == null) {
      return handles.get(target.getClass()).orElse(null);
    }
    if (ownerHandle == null) {
      ownerHandle = findMethod(owner);
    }
    return owner.isInstance(target) ? ownerHandle : null;
  }

  private @Nullable MethodHandle findMethod(Class<?> type) {
    Method method = declaredMethod(type);
    if (method == null) {
      return null;
    }
    try {
      method.trySetAccessible();
      return MethodHandles.lookup().unreflect(method).asType(GETTER);
    } catch (IllegalAccessException e) {
      return null;
    }
  }

  private @Nullable Method declaredMethod(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      try {
        return level.getDeclaredMethod(name);
      } catch (NoSuchMethodException e) {
        // Perhaps the superclass declares it.
      }
    }
    try {
      return type.getMethod(name); // an interface's default method
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  private @Nullable MethodHandle findField(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        // Scala prefixes a private field with its class's name when a companion uses it.
        if (field.getName().equals(name) || field.getName().endsWith("$$" + name)) {
          try {
            field.trySetAccessible();
            MethodHandle getter = MethodHandles.lookup().unreflectGetter(field);
            // Scala 2.13 makes the fields of an object static.
            boolean isStatic = getter.type().parameterCount() == 0;
            return (isStatic ? MethodHandles.dropArguments(getter, 0, Object.class) : getter)
                .asType(GETTER);
          } catch (IllegalAccessException e) {
            return null;
          }
        }
      }
    }
    return null;
  }
}
