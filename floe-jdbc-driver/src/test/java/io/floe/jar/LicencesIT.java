package io.floe.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The all-in-one jar names each library that it holds, and carries its licence and notices. */
class LicencesIT {
  private static final String FOLDER = "META-INF/licenses/";
  private static final Pattern LEGAL_FILE =
      Pattern.compile("(?i)(?!.*(\\.class|/)$).*(licen[cs]e|notice|copying).*");

  /** A jar of the class path, by its place in the Maven repository. */
  private record Library(Path jar) {
    String name() {
      return jar.getParent().getParent().getFileName().toString();
    }

    String version() {
      return jar.getParent().getFileName().toString();
    }
  }

  @Test
  void everyBundledLibraryHasItsLicence() throws IOException {
    try (ZipFile all = new ZipFile(JarIT.JAR.toFile())) {
      List<Library> bundled = bundledIn(all);
      Set<String> texts = new HashSet<>();
      for (ZipEntry entry : Collections.list(all.entries())) {
        if (entry.getName().startsWith(FOLDER)) {
          texts.add(entry.getName() + "\n" + text(all, entry.getName()));
        }
      }
      List<String> index =
          text(all, FOLDER + "THIRD-PARTY.txt")
              .lines()
              .filter(line -> line.strip().startsWith("("))
              .toList();
      String copyrights = text(all, FOLDER + "COPYRIGHTS.txt");

      assertThat(bundled).extracting(Library::name).contains("calcite-core", "jna", "janino");
      assertThat(index).hasSameSizeAs(bundled).noneMatch(line -> line.contains("Unknown"));
      assertThat(text(all, FOLDER + "Apache-2.0.txt")).contains("Version 2.0, January 2004");
      for (Library library : bundled) {
        List<String> lines =
            index.stream()
                .filter(line -> line.contains(":" + library.name() + ":" + library.version() + " "))
                .toList();
        assertThat(lines).as("THIRD-PARTY.txt on %s", library).hasSize(1);
        boolean hasOwn = carriesOwnFiles(library, texts);
        boolean isApache = lines.get(0).matches("\\s*(\\([^()]*\\) )*\\([^()]*Apache.*");
        assertThat(hasOwn || isApache || copyrights.contains(":" + library.name() + "\n"))
            .as(
                "%s brings no licence text, so src/main/licenses/COPYRIGHTS.txt must name it",
                library.name())
            .isTrue();
      }
    }
  }

  /** Requires each of them unchanged, and tells whether there is one. */
  private static boolean carriesOwnFiles(Library library, Set<String> texts) throws IOException {
    try (ZipFile jar = new ZipFile(library.jar.toFile())) {
      List<String> files =
          jar.stream().map(ZipEntry::getName).filter(LEGAL_FILE.asMatchPredicate()).toList();
      for (String file : files) {
        String own = "/" + file + "\n" + text(jar, file);
        assertThat(
                texts.stream()
                    .anyMatch(
                        text ->
                            text.startsWith(FOLDER + library.name() + "-" + library.version())
                                && text.endsWith(own)))
            .as("%s of %s", file, library.name())
            .isTrue();
      }
      return !files.isEmpty();
    }
  }

  /** Judged by the classes, so that it does not depend on what the build says of itself. */
  private static List<Library> bundledIn(ZipFile all) throws IOException {
    List<Library> bundled = new ArrayList<>();
    for (String entry :
        Splitter.on(File.pathSeparator)
            .omitEmptyStrings()
            .split(System.getProperty("java.class.path"))) {
      if (entry.endsWith(".jar")) {
        try (ZipFile jar = new ZipFile(entry)) {
          if (jar.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.startsWith("io/floe/"))
              .anyMatch(
                  name ->
                      all.getEntry(name) != null
                          || all.getEntry("io/floe/shaded/" + name) != null)) {
            bundled.add(new Library(Path.of(entry)));
          }
        }
      }
    }
    return bundled;
  }

  private static String text(ZipFile jar, String name) throws IOException {
    return new String(
        jar.getInputStream(requireNonNull(jar.getEntry(name), name)).readAllBytes(), UTF_8);
  }
}
