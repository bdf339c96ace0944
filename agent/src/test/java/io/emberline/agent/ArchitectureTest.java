package io.emberline.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The borders between modules and packages, and what lets one jar serve every Spark. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.emberline");

  private static void keep(String from, String... awayFrom) {
    GivenClassesConjunction inside = noClasses().that().resideInAPackage(from);
    inside.should().dependOnClassesThat().resideInAnyPackage(awayFrom).check(CLASSES);
  }

  @Test
  void facetsAndTransportsKnowNeitherSparkNorEachOther() {
    keep(
        "io.emberline.facets..",
        "org.apache.spark..",
        "scala..",
        "io.emberline.agent..",
        "io.emberline.transports..");
    keep(
        "io.emberline.transports..",
        "org.apache.spark..",
        "scala..",
        "io.emberline.agent..",
        "io.emberline.facets..");
  }

  @Test
  void dataGoesOneWay() {
    keep(
        "..agent.internal.spark..",
        "..internal.connectors..",
        "..internal.runs..",
        "..internal.bus..",
        "io.emberline.facets..");
    for (String part :
        List.of("connectors", "plans", "columns", "stages", "statistics", "naming")) {
      keep("..agent.internal." + part + "..", "..internal.runs..", "..internal.bus..");
    }
    keep("..agent.internal.bus..", "..internal.runs..");
    keep("io.emberline.settings..", "org.apache.spark..", "..transports..", "..facets..");
    keep("io.emberline.agent.spi..", "..internal..", "org.apache.spark..");
  }

  @Test
  void onlyTheListenerAndTheServiceInterfaceArePublicApi() {
    classes()
        .that()
        .resideInAPackage("io.emberline.agent..")
        .and()
        .resideOutsideOfPackages("..internal..", "..spi..")
        .should()
        .haveSimpleName("LineageListener")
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
