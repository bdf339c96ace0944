package io.emberline.it.harness;

import io.emberline.agent.spi.spark.Accessor;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Holds the members that the agent reads by name against the libraries on the class path. */
public final class AgentMembers {
  public final Set<String> found = new TreeSet<>();

  /** Those whose class is there without them. */
  public final Set<String> missing = new TreeSet<>();

  /** The classes that are not there, for members that no other class has either. */
  public final Set<String> absentClasses = new TreeSet<>();

  private final Map<String, List<String>> librariesBySimpleName = new HashMap<>();
  private final List<String> agentClasses = new ArrayList<>();

  /** Looks at the agent's classes whose names match. */
  public AgentMembers(String regex) throws IOException, ReflectiveOperationException {
    indexClassPath();
    agentClasses.removeIf(name -> !name.matches(regex));
    for (Accessor accessor : requiredAccessors()) {
      String path = accessor.toString();
      int dot = path.lastIndexOf('.');
      String member = path.substring(dot + 1);
      List<String> owners = List.of(path.substring(0, Math.max(dot, 0)).split("\\|", -1));
      if (dot > 0 && owners.stream().noneMatch(librariesBySimpleName::containsKey)) {
        absentClasses.addAll(owners);
      }
      for (String owner : owners) {
        List<String> candidates = librariesBySimpleName.getOrDefault(owner, List.of());
        if (!candidates.isEmpty()) {
          boolean resolves = candidates.stream().anyMatch(name -> has(name, member));
          (resolves ? found : missing).add(owner + "." + member);
        }
      }
    }
  }

  private void indexClassPath() throws IOException {
    for (String path : Jvm.classPath()) {
      if (path.endsWith(".jar")) {
        try (JarFile jar = new JarFile(path)) {
          jar.stream()
              .map(JarEntry::getName)
              .filter(n -> n.endsWith(".class"))
              .forEach(this::index);
        }
      }
    }
  }

  private void index(String file) {
    String name = file.replace(".class", "").replace('/', '.');
    if (name.startsWith("io.emberline.agent.")) {
      agentClasses.add(name);
    } else if (name.matches("org\\.apache\\.(spark|iceberg|hudi|hadoop)\\..*")
        && !name.matches(".*\\.(proto|shaded|parser)\\..*")) {
      librariesBySimpleName
          .computeIfAbsent(name.substring(name.lastIndexOf('.') + 1), key -> new ArrayList<>())
          .add(name);
    }
  }

  private List<Accessor> requiredAccessors() throws ReflectiveOperationException {
    List<Accessor> required = new ArrayList<>();
    Field isRequired = Accessor.class.getDeclaredField("isRequired");
    isRequired.setAccessible(true);
    for (String name : agentClasses) {
      for (Field field : load(name).getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())
            && field.getGenericType().getTypeName().contains(Accessor.class.getName())) {
          field.setAccessible(true);
          Object value = field.get(null);
          for (Object each : value instanceof List ? (List<?>) value : List.of(value)) {
            if (each instanceof Accessor && isRequired.getBoolean(each)) {
              required.add((Accessor) each);
            }
          }
        }
      }
    }
    return required;
  }

  private static boolean has(String className, String member) {
    try {
      Class<?> type = load(className);
      Stream<String> names = Arrays.stream(type.getMethods()).map(method -> method.getName());
      for (; type != null; type = type.getSuperclass()) {
        names = Stream.concat(names, Arrays.stream(type.getDeclaredFields()).map(Field::getName));
        names =
            Stream.concat(names, Arrays.stream(type.getDeclaredMethods()).map(m -> m.getName()));
      }
      return names.anyMatch(name -> name.equals(member) || name.endsWith("$$" + member));
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, AgentMembers.class.getClassLoader());
  }
}
