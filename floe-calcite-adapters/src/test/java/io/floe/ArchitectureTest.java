package io.floe;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the directions of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.floe");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      error      | error
      type       | error
      batch      | error type
      config     | error type
      source     | error type batch config
      gate       | error type batch config
      clickhouse | error type batch config source
      ledger     | error type batch config clickhouse
      load       | error type batch config source gate clickhouse ledger
      """)
  void aPackageUsesOnlyThoseBelowIt(String name, String allowed) {
    List<String> usable = Splitter.on(' ').splitToList(name + " " + allowed);
    String[] others =
        Stream.of(
                "error",
                "type",
                "config",
                "batch",
                "source",
                "gate",
                "clickhouse",
                "ledger",
                "load",
                "sql")
            .filter(other -> !usable.contains(other))
            .map(other -> "io.floe." + other + "..")
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAPackage("io.floe." + name + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others)
        .check(ENGINE);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.calcite.., io.floe.sql..",
    "com.sun.jna.., io.floe.source.odbc",
    "io.floe.source.odbc, io.floe.(source.odbc|sql.catalog)",
    "org.postgresql.., io.floe.source.jdbc",
    "org.yaml.., io.floe.config.yaml"
  })
  void onlyOnePlaceSees(String library, String place) {
    noClasses()
        .that()
        .haveNameNotMatching(place.replace("..", "") + "\\..*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(ENGINE);
  }

  @Test
  void theGateDoesNoInputOrOutput() {
    classes()
        .that()
        .resideInAPackage("io.floe.gate..")
        .should()
        .onlyDependOnClassesThat()
        .resideOutsideOfPackages("java.io..", "java.net..", "java.nio.file..", "java.sql..")
        .check(ENGINE);
  }

  @Test
  void noPackagesFormACycle() {
    SlicesRuleDefinition.slices().matching("io.floe.(**)").should().beFreeOfCycles().check(ENGINE);
  }
}
