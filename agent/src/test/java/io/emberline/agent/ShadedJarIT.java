package io.emberline.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What the built jar may hold. */
class ShadedJarIT {
  private static final Path JAR = Paths.get(System.getProperty("emberline.jar"));
  private static final int JAVA_11 = 55;

  private static Map<String, byte[]> entries() throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (JarFile jar = new JarFile(JAR.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.isDirectory()) {
          entries.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
        }
      }
    }
    return entries;
  }

  @Test
  void isAtMostTenMegabytes() throws IOException {
    assertThat(Files.size(JAR)).isLessThanOrEqualTo(10_000_000);
  }

  @Test
  void holdsNothingThatCouldClashAndNoNativeCode() throws IOException {
    assertThat(entries().keySet())
        .allMatch(
            name ->
                name.startsWith("io/emberline/")
                    || name.matches("emberline/(\\w+\\.py|py\\.typed)")
                    || (name.startsWith("META-INF/") && !name.endsWith(".class")))
        .noneMatch(
            name ->
                name.startsWith("META-INF/services/")
                    && !name.startsWith("META-INF/services/io.emberline."))
        .noneMatch(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"));
  }

  @Test
  void runsOnJava11() throws IOException {
    entries()
        .forEach(
            (name, bytes) -> {
              if (name.endsWith(".class")) {
                assertThat((int) ByteBuffer.wrap(bytes).getShort(6))
                    .as(name)
                    .isLessThanOrEqualTo(JAVA_11);
              }
            });
  }

  @Test
  void namesEveryLibraryThatItBundles() throws IOException {
    Map<String, byte[]> entries = entries();
    String notices = new String(entries.get("META-INF/THIRD-PARTY.txt"), StandardCharsets.UTF_8);
    List<String> listed =
        Pattern.compile("\\(([\\w.]+)\\)")
            .matcher(notices)
            .results()
            .map(m -> "io/emberline/shaded/" + m.group(1).replace('.', '/') + "/")
            .collect(Collectors.toList());

    assertThat(entries).containsKeys("META-INF/LICENSE", "META-INF/NOTICE");
    assertThat(entries.keySet().stream().filter(name -> name.startsWith("io/emberline/shaded/")))
        .isNotEmpty()
        .allMatch(name -> listed.stream().anyMatch(name::startsWith));
  }

  @Test
  void installedPomPullsInNothing() {
    assertThat(JAR.resolveSibling(".flattened-pom.xml"))
        .content()
        .contains("emberline-spark")
        .doesNotContain("<dependency>", "<parent>");
  }
}
