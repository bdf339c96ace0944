package io.emberline.agent;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import io.emberline.agent.internal.input.capture.CommitMade;
import io.emberline.agent.spi.DetachedCommit;
import io.emberline.agent.spi.WriteTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The borders between modules and packages, and what lets one jar serve every Spark. */
class ArchitectureTest {
  /** Spark's own stores share the agent's memory of tables and RDDs. */
  private static final DescribedPredicate<JavaClass> OTHERS_STORES =
      resideInAPackage("..internal.stores.*")
          .and(not(resideInAnyPackage("..stores.(spark|files|rdds|loading)")));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.emberline");

  private static void keep(String from, String... awayFrom) {
    GivenClassesConjunction inside = noClasses().that().resideInAPackage(from);
    inside.should().dependOnClassesThat().resideInAnyPackage(awayFrom).check(CLASSES);
  }

  @Test
  void onlyTheAgentKnowsSpark() {
    keep(
        "io.emberline.facets..",
        "org.apache.spark..",
        "scala..",
        "io.emberline.agent..",
        "io.emberline.transports..");
    keep("io.emberline.transports..", "org.apache.spark..", "scala..", "io.emberline.agent..");
  }

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("io.emberline.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void runsKnowNothingOfPlansOrStores() {
    keep(
        "..agent.internal.runs..",
        "..lineage.plans..",
        "..lineage.logged..",
        "..lineage.catalog..",
        "..internal.stores..",
        "org.apache.spark.sql.catalyst..");
    keep("io.emberline.settings..", "org.apache.spark..", "..transports..", "..facets..");
  }

  @Test
  void onlyTheWiringDependsOnAStore() {
    keep("..lineage.logged..", "..internal.stores..", "..lineage.plans..");
    noClasses().that(not(OTHERS_STORES)).should().dependOnClassesThat(OTHERS_STORES).check(CLASSES);
    noClasses()
        .that()
        .resideInAnyPackage("..agent.internal.runs..", "..lineage.logged..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(CommitMade.class, DetachedCommit.class, WriteTarget.class)
        .check(CLASSES);
  }

  /** A log is text, so a store can also be known by a word. Spark has a node named WriteDelta. */
  @Test
  void theCoreNamesNoStore() throws IOException {
    Path internal = Paths.get("src/main/java/io/emberline/agent/internal");
    for (String core : List.of("runs", "lineage/logged", "lineage/plans")) {
      try (Stream<Path> files = Files.list(internal.resolve(core))) {
        for (Path file : files.filter(Files::isRegularFile).collect(Collectors.toList())) {
          String code = Files.readString(file).replaceAll("(?s)/\\*\\*.*?\\*/|// [^\\n]*", "");
          assertThat(code)
              .as(file.toString())
              .doesNotContainPattern(
                  "(?i)(?<!Write)delta|tahoe|iceberg|hudi|jdbc|(?<!arc)hive|kafka|parquet");
        }
      }
    }
  }

  @Test
  void theBuiltInConnectorsUseOnlyWhatAUsersConnectorCan() {
    keep("io.emberline.agent.spi..", "io.emberline..internal..");
    noClasses()
        .that(OTHERS_STORES)
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.emberline.agent.internal..").and(not(OTHERS_STORES)))
        .check(CLASSES);
    slices()
        .matching("..stores.(*)..")
        .should()
        .notDependOnEachOther()
        .check(CLASSES.that(OTHERS_STORES));
  }

  @Test
  void whatIsPublicOutsideInternalPackagesIsInTheManual() throws IOException {
    String manual = Files.readString(Paths.get("../docs/extending.md"));

    assertThat(CLASSES)
        .filteredOn(type -> type.isTopLevelClass() && type.getModifiers().contains(PUBLIC))
        .filteredOn(type -> !type.getPackageName().contains(".internal"))
        .extracting(JavaClass::getSimpleName)
        .isNotEmpty()
        .filteredOn(name -> !manual.contains("`" + name + "`"))
        .isEmpty();
  }

  /** Two contexts in one JVM, one after the other, must not see each other's state. */
  @Test
  void theAgentKeepsNoStateInStaticFields() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAPackage("io.emberline.agent..")
        .should()
        .beFinal()
        .check(CLASSES);
  }

  /** {@code Seq} is another type on Scala 2.13, and a session another class on Spark 4. */
  @Test
  void nothingLinksToWhatDiffersBetweenSparks() {
    List<String> unportable = new ArrayList<>();
    CLASSES.forEach(
        type ->
            type.getCodeUnitCallsFromSelf().stream()
                .filter(call -> call.getTargetOwner().getName().startsWith("org.apache.spark."))
                .filter(
                    call ->
                        call.getTarget()
                                .getRawReturnType()
                                .getName()
                                .matches("scala\\.collection\\.Seq|.*\\.SparkSession")
                            || call.getTarget().getRawParameterTypes().stream()
                                .anyMatch(p -> p.getName().equals("scala.collection.Seq")))
                .filter(call -> !call.getName().equals("active")) // the same on every Spark
                .forEach(call -> unportable.add(call.getDescription())));

    assertThat(unportable).isEmpty();
  }
}
