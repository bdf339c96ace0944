package io.emberline.cli.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PageFileTest {
  @TempDir Path folder;

  @Test
  void aFailureHalfWayLeavesTheOlderPageAndNothingElse() throws IOException {
    Path page = Files.writeString(folder.resolve("report.html"), "last night");
    PageFile file = PageFile.prepare(page, List.of());

    assertThatThrownBy(
            () ->
                file.write(
                    out -> {
                      out.write("half of tonight".repeat(10_000));
                      throw new OutOfMemoryError();
                    }))
        .isInstanceOf(OutOfMemoryError.class);

    assertThat(page).hasContent("last night");
    assertThat(folder.toFile().list()).containsExactly("report.html");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPageThatIsReplacedKeepsItsPermissionsAndALinkToIt() throws IOException {
    Path page = Files.writeString(folder.resolve("report.html"), "last night");
    Files.setPosixFilePermissions(page, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("latest.html"), page);

    PageFile.prepare(link, List.of()).write(out -> out.write("tonight"));

    assertThat(link).isSymbolicLink();
    assertThat(page).hasContent("tonight");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(page)))
        .isEqualTo("rw-------");
  }
}
