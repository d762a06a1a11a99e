package io.floe.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Somebody else's Maven project that depends on the driver, from src/test/applications. */
final class Application {
  private static final String VERSION = System.getProperty("floe.version");

  private Application() {}

  /**
   * As Maven resolves it once the driver is installed. Nothing of io.floe goes into the user's
   * repository.
   */
  static String classPath(String name, Path folder) throws IOException, InterruptedException {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    Path users = Path.of(System.getProperty("floe.repository"));
    link(users, repository, "io");
    link(users.resolve("io"), Files.createDirectory(repository.resolve("io")), "floe");
    install(repository, "floe-jdbc", ".pom", Path.of("../pom.xml"));
    for (String module : List.of("floe-calcite-adapters", "floe-jdbc-driver")) {
      install(repository, module, ".pom", Path.of("..", module, "pom.xml"));
      install(
          repository,
          module,
          ".jar",
          Path.of("..", module, "target", module + "-" + VERSION + ".jar"));
    }
    install(repository, "floe-jdbc-driver", "-all.jar", JarIT.JAR);

    Path classPath = folder.resolve("class-path");
    ProcessBuilder maven =
        new ProcessBuilder(
            Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
            "--batch-mode",
            "--quiet",
            "--file=src/test/applications/" + name + ".xml",
            "-Dmaven.repo.local=" + repository,
            "-Dfloe.version=" + VERSION,
            "-Dmdep.outputFile=" + classPath,
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath");
    maven
        .environment()
        .merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, more) -> own + " " + more);
    assertThat(ProcessResult.run(maven, folder).lines()).noneMatch(line -> line.contains("ERROR"));
    return Files.readString(classPath);
  }

  /** Shares what has been downloaded already. */
  private static void link(Path from, Path into, String except) throws IOException {
    try (DirectoryStream<Path> groups =
        Files.newDirectoryStream(from, group -> !group.endsWith(except))) {
      for (Path group : groups) {
        Files.createSymbolicLink(into.resolve(group.getFileName()), group);
      }
    }
  }

  private static void install(Path repository, String artifact, String ending, Path file)
      throws IOException {
    Path home =
        Files.createDirectories(repository.resolve("io/floe").resolve(artifact).resolve(VERSION));
    Files.copy(file, home.resolve(artifact + "-" + VERSION + ending));
  }
}
