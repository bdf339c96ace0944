package io.emberline.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The borders of the command line, and of the module that it shares with the listener. */
class CliArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.emberline");

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.emberline.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyMainIsOutsideInternal() {
    classes()
        .that()
        .resideInAPackage("io.emberline.cli..")
        .and()
        .resideOutsideOfPackage("..internal..")
        .and()
        .areTopLevelClasses()
        .should()
        .haveSimpleName("Main")
        .check(CLASSES);
  }

  @Test
  void theSharedModuleBringsNoLibraryIntoTheListener() {
    noClasses()
        .that()
        .resideInAPackage("io.emberline.facets..")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "java..",
            "com.fasterxml..",
            "com.google.auto.value..",
            "org.jspecify..",
            "io.emberline.facets..")
        .check(CLASSES);
  }

  @Test
  void noClassNameIsUsedTwice() {
    Map<String, List<String>> byName =
        CLASSES.stream()
            .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"))
            .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));

    assertThat(byName.values()).filteredOn(names -> names.size() > 1).isEmpty();
  }
}
