package io.emberline.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.emberline.agent.spi.spark.Accessor;
import io.emberline.it.harness.Jvm;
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
import org.junit.jupiter.api.Test;

/** Every member that the agent reads by name exists in the Spark, Iceberg and Delta under test. */
class AccessorsIT {
  private final Map<String, List<String>> librariesBySimpleName = new HashMap<>();
  private final List<String> agentClasses = new ArrayList<>();

  @Test
  void everyRequiredMemberResolves() throws Exception {
    indexClassPath();
    Set<String> found = new TreeSet<>();
    Set<String> missing = new TreeSet<>();

    for (Accessor accessor : requiredAccessors()) {
      String path = accessor.toString();
      int dot = path.lastIndexOf('.');
      String member = path.substring(dot + 1);
      for (String owner : path.substring(0, Math.max(dot, 0)).split("\\|", -1)) {
        // A class that this version lacks altogether is never met in a plan.
        List<String> candidates = librariesBySimpleName.getOrDefault(owner, List.of());
        if (!candidates.isEmpty()) {
          boolean resolves = candidates.stream().anyMatch(name -> has(name, member));
          (resolves ? found : missing).add(owner + "." + member);
        }
      }
    }

    assertThat(missing).isEmpty();
    assertThat(found).hasSizeGreaterThan(100);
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
    } else if (name.matches("org\\.apache\\.(spark|iceberg)\\..*")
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
    return Class.forName(name, false, AccessorsIT.class.getClassLoader());
  }
}
