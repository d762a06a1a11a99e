package io.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.cli.Launch.Done;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Uses the archive as it would be installed: read-only, in a path with a space, through a link, and
 * in cron's bare environment, where the build tools are traps.
 */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Execution(ExecutionMode.CONCURRENT)
class ArchiveIT {
  private static final String VERSION = System.getProperty("floe.version");

  @TempDir static Path machine;
  private static Path home;

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeAll
  static void unpack() throws Exception {
    Path opt = Files.createDirectory(machine.resolve("my programs"));
    Path archive = Path.of("target/floe-jdbc-" + VERSION + ".tar.gz").toAbsolutePath();
    home = opt.resolve("floe-jdbc-" + VERSION);
    tool("tar", "-xzf", archive.toString(), "-C", opt.toString());
    tool("chmod", "-R", "a-w", home.toString());
    for (String trap : List.of("javac", "mvn", "apt-get", "sudo", "npm")) {
      script(
          machine.resolve("bin").resolve(trap),
          "touch '" + machine.resolve("trapped") + "'; exit 1");
    }
    script(
        machine.resolve("bin/java"),
        "exec '" + System.getProperty("java.home") + "/bin/java' \"$@\"");
    Files.createSymbolicLink(
        machine.resolve("bin/floe"), machine.resolve("bin").relativize(home.resolve("bin/floe")));
  }

  @AfterAll
  static void nothingWasBuiltInstalledOrWritten() throws Exception {
    // Permissions do not stop root.
    String written = tool("find", home.toString(), "-newer", machine.resolve("bin/mvn").toString());
    tool("chmod", "-R", "u+w", home.toString());
    assertThat(written).isEmpty();
    assertThat(machine.resolve("trapped")).doesNotExist();
  }

  @BeforeEach
  void asUnderCron() throws IOException {
    environment.putAll(
        Map.of("PATH", machine.resolve("bin") + ":/usr/bin:/bin", "HOME", folder.toString()));
    Files.writeString(folder.resolve("floe.yml"), "version: '0.2'\n");
  }

  private static String tool(String... command) throws Exception {
    return Launch.start(new ProcessBuilder(command), machine).finish().exits(0).out();
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + text + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  /** Through a shell, so that the arguments are UTF-8 whatever this JVM's locale. */
  private Launch start(String commands) throws IOException {
    Path job = Files.writeString(Files.createTempFile(folder, "job", ".sh"), commands);
    ProcessBuilder shell = new ProcessBuilder("sh", job.toString());
    shell.environment().clear();
    shell.environment().putAll(environment);
    return Launch.start(shell, folder);
  }

  /** Waits until one archive is all that the cache holds, and it is not the earlier one. */
  private Path awaitClassData(Path earlier) throws Exception {
    while (true) {
      File[] files = folder.resolve(".cache/floe-jdbc/classes").toFile().listFiles();
      if (files != null
          && files.length == 1
          && files[0].getName().endsWith(".jsa")
          && !files[0].toPath().equals(earlier)) {
        return files[0].toPath();
      }
      Thread.sleep(50);
    }
  }

  /** Java 17 takes no archived class from a jar whose path has a space. */
  private Path useACopyWithNoSpace() throws Exception {
    Path copy = folder.resolve("copy");
    tool("cp", "-R", "--no-preserve=mode", home.toString(), copy.toString());
    tool("chmod", "+x", copy.resolve("bin/floe").toString());
    environment.put("PATH", copy.resolve("bin") + ":" + environment.get("PATH"));
    return copy;
  }

  private boolean startsFromClassData() throws Exception {
    Done run =
        start(
                "FLOE_JAVA_OPTIONS=-Xlog:class+load:file=classes.log floe run -c none.yml --log-format json")
            .finish()
            .exits(1);
    assertThat(run.fields("error", "code")).containsExactly("1002");
    assertThat(run.err()).hasLineCount(1);
    return Files.readString(folder.resolve("classes.log"))
        .contains("io.floe.jdbc.FloeDriver source: shared objects file");
  }

  @Test
  void itHoldsTheDriverAndTheManualAndNamesEachLibrarysLicence() throws Exception {
    assertThat(home.resolve("floe-jdbc-all.jar"))
        .hasSameBinaryContentAs(Path.of("../floe-jdbc-driver/target/floe-jdbc-all.jar"));
    String shipped = "ls -d README.md docs/* *.schema.json sql-examples/* 2>/dev/null || true";
    assertThat(start("cd '" + home + "'; " + shipped).finish().out())
        .contains("docs/command-line.md")
        .isEqualTo(start("cd '" + Path.of("..").toAbsolutePath() + "'; " + shipped).finish().out());
    try (Stream<Path> files = Files.walk(home.resolve("lib"))) {
      assertThat(home.resolve("lib/licenses/COPYRIGHTS.txt"))
          .content()
          .contains(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.endsWith(".jar") && !name.startsWith("floe-"))
                  .map(name -> name.replace(".jar", ""))
                  .toList());
    }
    assertThat(start("floe --version").finish().exits(0).out())
        .isEqualTo("floe-jdbc " + VERSION + "\n");
  }

  @Test
  @Tag("long")
  void firstUsesAtOnceMakeOneClassDataArchiveWhichIsNeverStale() throws Exception {
    Path copy = useACopyWithNoSpace();

    List<Launch> first =
        List.of(
            start("floe validate -c floe.yml"),
            start("floe validate -c floe.yml"),
            start("floe validate -c floe.yml"));
    for (Launch launch : first) {
      assertThat(launch.finish().exits(0).out()).startsWith("floe.yml is valid");
      assertThat(launch.finish().err()).isEmpty();
    }
    Path made = awaitClassData(null);
    assertThat(startsFromClassData()).isTrue();

    Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-------"));
    try (RandomAccessFile damaged = new RandomAccessFile(made.toFile(), "rw")) {
      damaged.seek(damaged.length() / 2);
      damaged.write(new byte[1 << 20]);
    }
    assertThat(startsFromClassData()).isFalse();

    Files.setLastModifiedTime(copy.resolve("lib/cli/jansi.jar"), FileTime.fromMillis(0));
    assertThat(startsFromClassData()).isFalse();
    awaitClassData(made);
    assertThat(startsFromClassData()).isTrue();
  }

  @Test
  @Tag("long")
  void theImagesOwnClassDataIsTakenWithNoCache() throws Exception {
    Path copy = useACopyWithNoSpace();
    String dockerfile = Files.readString(Path.of("../Dockerfile"));
    int step = dockerfile.indexOf("gzip -dc");
    start(
            dockerfile
                .substring(step, dockerfile.indexOf("\n\n", step))
                .replace("/tmp/classes", "classes")
                .replace("/opt/floe", copy.toString()))
        .finish()
        .exits(0);

    assertThat(startsFromClassData()).isTrue();
    assertThat(folder.resolve(".cache/floe-jdbc")).doesNotExist();
  }

  @Test
  void aCollectorOfTheUsersChoiceIsTaken() throws Exception {
    Files.writeString(folder.resolve(".cache"), "a file");
    Files.writeString(folder.resolve("options"), "-XX:+UseParallelGC");

    start(
            "FLOE_JAVA_OPTIONS=-XX:+UseG1GC floe --version && JAVA_TOOL_OPTIONS=-XX:+UseG1GC floe --version"
                + " && FLOE_JAVA_OPTIONS=@options floe --version")
        .finish()
        .exits(0);
  }

  @Test
  void textSurvivesAnAsciiLocaleAndACacheThatCannotBeMade() throws Exception {
    Files.writeString(folder.resolve(".cache"), "a file");
    Files.writeString(
        folder.resolve("named.yml"),
        "version: '0.2'\nconnections: { erp: { odbc: { connection_string: 'DSN=x', time_zone: '${ZONE}' } } }");
    Files.writeString(folder.resolve("script.sql"), "SELECT upper('é');");

    Launch variable = start("ZONE=Zürich floe validate -c named.yml");
    Done sql =
        start(
                "mkdir größe; cp floe.yml größe; floe sql -c größe/floe.yml -f script.sql; s=$?; rm -r größe; exit $s")
            .finish();

    assertThat(sql.exits(0).out()).contains("É");
    assertThat(variable.finish().exits(1).err()).contains("Zürich").hasLineCount(1);
  }

  @Test
  void aMissingOrOldJavaIsExplained() throws Exception {
    script(folder.resolve("old/bin/java"), "echo 'openjdk full version \"1.8.0_402-b06\"' >&2");

    assertThat(start("JAVA_HOME=$HOME/old floe run").finish().exits(1).err())
        .contains("is Java 1.8.0_402-b06", "17 or later")
        .hasLineCount(1);
    assertThat(start("JAVA_HOME=$HOME/none floe demo").finish().exits(1).err())
        .contains("none/bin/java", "JAVA_HOME", "17 or later")
        .hasLineCount(1);
  }

  @Test
  void theSandboxNeedsNoBuildTools() throws Exception {
    // The engine that bin/setup has already put there.
    environment.put(
        "XDG_CACHE_HOME",
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache"));

    try (Launch sandbox = start("exec floe sandbox")) {
      sandbox.awaitOutput("jdbc:floe:");
      sandbox.process().destroy();
      assertThat(sandbox.finish().err()).isEmpty();
    }
  }
}
