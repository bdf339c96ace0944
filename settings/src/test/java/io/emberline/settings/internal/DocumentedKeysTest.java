package io.emberline.settings.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the manual's tables to the declarations. A failure shows the rows to put there. */
class DocumentedKeysTest {
  @RegisterExtension final Warnings warnings = new Warnings();

  @Test
  void theSettingsPageListsEachKeyAsItIsDeclared() throws IOException {
    assertThat(documented("settings.md")).containsExactlyInAnyOrderElementsOf(rows(Keys.class));
  }

  @Test
  void theTransportsPageListsEachKeyAsItIsDeclared() throws IOException {
    assertThat(documented("transports.md"))
        .containsExactlyInAnyOrderElementsOf(rows(TransportKeys.class));
  }

  @Test
  void everyDefaultIsAValueOfItsType() {
    Settings empty = Settings.empty();

    for (Class<?> holder : List.of(Keys.class, TransportKeys.class)) {
      keys(holder).forEach(key -> assertThat((Object) empty.get(key)).isNotNull());
    }
    assertThat(warnings.all()).isEmpty();
  }

  private static List<Key<?>> keys(Class<?> holder) {
    List<Key<?>> keys = Key.declaredIn(holder);
    for (Class<?> nested : holder.getClasses()) {
      keys.addAll(nested.isEnum() ? List.of() : Key.declaredIn(nested));
    }
    return keys;
  }

  private static List<String> rows(Class<?> holder) {
    List<String> rows = new ArrayList<>();
    for (Key<?> key : keys(holder)) {
      String name = key.name().replaceFirst("^emberline\\.", "");
      String fallback = key.fallback().isEmpty() ? "" : "`" + key.fallback() + "` ";
      rows.add("| `" + name + "` | " + fallback + "| " + key.meaning() + " |");
    }
    return rows;
  }

  private static List<String> documented(String page) throws IOException {
    List<String> rows = new ArrayList<>();
    boolean inTable = false;
    for (String line : Files.readAllLines(Path.of("..", "docs", page))) {
      inTable = line.equals("| Key | Default | Meaning |") || (inTable && line.startsWith("|"));
      if (inTable && line.startsWith("| `")) {
        rows.add(line);
      }
    }
    return rows;
  }
}
