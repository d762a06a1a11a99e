package io.floe;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the layout and the seams of docs/architecture.md. */
class ArchitectureTest {
  private static final int MOST_CLASSES_IN_A_PACKAGE = 24;
  private static final Path SOURCES = Path.of("src/main/java");
  private static final Pattern COMMENT_OR_TEXT =
      Pattern.compile(
          "(?s)/\\*.*?\\*/|//[^\\n]*|(\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)++')");
  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(place -> !place.contains("sandbox"))
          .importPackages("io.floe");

  /** Each top-level package, and those that it may use. */
  private static final Map<String, String> LAYERS =
      ImmutableMap.<String, String>builder()
          .putAll(
              Map.of(
                  "error", "",
                  "type", "error",
                  "batch", "error type",
                  "config", "error type",
                  "source", "error type batch config",
                  "gate", "error type batch config",
                  "clickhouse", "error type batch config source",
                  "ledger", "error type batch config clickhouse",
                  "load", "error type batch config source gate clickhouse ledger",
                  "sql",
                      "error type batch config source gate clickhouse ledger load mirror lineage"))
          .put("lineage", "error type batch config gate clickhouse ledger load")
          .put("mirror", "error type batch config source clickhouse")
          .buildOrThrow();

  @Test
  void aPackageUsesOnlyThoseBelowIt() {
    LayeredArchitecture layout =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture();
    LAYERS.keySet().forEach(name -> layout.layer(name).definedBy("io.floe." + name + ".."));
    LAYERS.forEach(
        (name, usable) -> {
          if (usable.isEmpty()) {
            layout.whereLayer(name).mayNotAccessAnyLayer();
          } else {
            layout.whereLayer(name).mayOnlyAccessLayers(usable.split(" ", -1));
          }
        });

    layout.check(ENGINE);
  }

  @Test
  void noPackagesFormACycle() {
    SlicesRuleDefinition.slices().matching("io.floe.(**)").should().beFreeOfCycles().check(ENGINE);
  }

  /** Both columns are patterns for the start of a class's name, the second after "io.floe.". */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      org.apache.calcite                        ; sql
      org.apache.arrow                          ; (?!type|config|error)
      com.sun.jna                               ; source.(odbc|process)
      com.clickhouse                            ; clickhouse
          org.apache.hc                             ; clickhouse|lineage
          io.openlineage                            ; lineage
      org.postgresql                            ; source.vendor.postgresql
      org.yaml                                  ; config.yaml
      io.floe.config.yaml                       ; config.yaml|sql.Session|sql.procedure.draft
      io.floe.source.(odbc|jdbc)                ; source.(odbc|jdbc|process|vendor)|sql.catalog.Database
      io.floe.source.vendor.Vendors             ; sql.Session|source.process.ChildMain
      io.floe.source.vendor.[a-z]               ; source.vendor
      io.floe.ledger.file.(?!CsvRejectSink)     ; ledger.(file|clickhouse)|sql.Session
          io.floe.ledger.clickhouse                 ; ledger.clickhouse|sql.Session
      io.floe.sql.procedure.(?!Procedures)      ; sql.procedure
      """)
  void onlyOnePlaceSees(String seen, String place) {
    String names = "(" + seen + ").*";
    assertThat(ENGINE.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .anyMatch(dependency -> dependency.getTargetClass().getName().matches(names));

    noClasses()
        .that()
        .haveNameNotMatching("io.floe.(" + place + ").*")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(names)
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
  void eachPackageCanBeTakenInAtAGlance() {
    Map<String, Long> sizes =
        ENGINE.stream()
            .filter(JavaClass::isTopLevelClass)
            .collect(groupingBy(JavaClass::getPackageName, counting()));

    assertThat(Maps.filterValues(sizes, size -> size > MOST_CLASSES_IN_A_PACKAGE)).isEmpty();
  }

  /**
   * The exceptions are an example in a remedy, a URL's form of password, and Calcite's functions.
   */
  @Test
  void onlyVendorsNameASourceDatabase() throws IOException {
    assertThat(
            filesWhoseCodeHas("(?i)postgres|mariadb|mysql|sqlite|oracle|sql.?server|db2|snowflake"))
        .filteredOn(file -> !file.startsWith("io/floe/source/vendor"))
        .extracting(MoreFiles::getNameWithoutExtension)
        .containsExactlyInAnyOrder("JdbcBlock", "JdbcUrl", "QueryValidator");
  }

  @Test
  void onlyTableEngineComparesAnEnginesName() throws IOException {
    assertThat(
            filesWhoseCodeHas(
                "(equals|matches|contains|sWith)\\(\"[^\"]*(MergeTree|Replacing|Replicated|Distributed)"))
        .extracting(MoreFiles::getNameWithoutExtension)
        .containsExactly("TableEngine");
  }

  /** Comments do not count. */
  private static List<Path> filesWhoseCodeHas(String pattern) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : MoreFiles.fileTraverser().breadthFirst(SOURCES)) {
      if (Files.isRegularFile(file)
          && Pattern.compile(pattern)
              .matcher(COMMENT_OR_TEXT.matcher(Files.readString(file)).replaceAll("$1"))
              .find()) {
        found.add(SOURCES.relativize(file));
      }
    }
    return found;
  }
}
