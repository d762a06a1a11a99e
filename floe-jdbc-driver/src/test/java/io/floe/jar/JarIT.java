package io.floe.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.floe.load.LoadTest;
import io.floe.sandbox.PostgresServer;
import io.floe.testing.Jvm;
import io.floe.testing.ProcessResult;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The all-in-one jar, in the hosts that users give it to. */
@Execution(ExecutionMode.CONCURRENT)
class JarIT extends SceneTest {
  static final Path JAR = Path.of("target/floe-jdbc-all.jar").toAbsolutePath();

  /** What {@link HostProgram} prints. */
  private static final List<String> LOADED =
      List.of(
          "2",
          "0",
          "2024-03-31 02:30:00.000001|10.49",
          "not_null",
          "4 columns, version true",
          "FLOE-2002");

  private Path orders() throws IOException {
    scene.sqlite(LoadTest.ORDERS);
    scene.createEvents(LoadTest.COLUMNS);
    return scene.config(Scene.EVENTS.formatted("reject"), UnaryOperator.identity());
  }

  @ParameterizedTest
  @MethodSource("io.floe.testing.Jvm#installed")
  void worksInAnIsolatedClassLoaderOnEachJdkWithNoFlags(Jvm jvm) throws Exception {
    ProcessResult host = host(jvm::java, "", HostProgram.class, JAR.toString());

    assertThat(host.lines()).isEqualTo(LOADED);
    System.out.printf("Java %d wrote to standard error:%n%s%n", jvm.version(), host.errors());
    // From 24 on, the JVM itself warns of native code and of Unsafe.
    boolean warns = jvm.version() >= 24;
    assertThat(host.errors().lines())
        .allMatch(line -> warns && (line.isEmpty() || line.startsWith("WARNING: ")));
  }

  @Test
  @Tag("long")
  void worksAfterOtherVersionsOfItsLibrariesOnOneClassPath() throws Exception {
    String classPath = Application.classPath("crowded", scene.folder());

    assertThat(classPath).endsWith("-all.jar");
    assertThat(host(Jvm.RUNNING::quickJava, classPath, NeighbourProgram.class).lines())
        .containsExactlyElementsOf(
            Iterables.concat(
                LOADED,
                List.of(
                    "Calcite 1.36.0: 3",
                    "clickhouse-jdbc 0.9.4: 2",
                    "Jackson 2.15.0: [1,2]",
                    "Guava 32.1.3-jre: 1+2")));
  }

  @Test
  @Tag("long")
  void theDriverWorksAsAPlainMavenDependency() throws Exception {
    String classPath = Application.classPath("plain", scene.folder());

    assertThat(host(Jvm.RUNNING::quickJava, classPath, HostProgram.class).lines())
        .isEqualTo(LOADED);
    assertThat(classPath).doesNotContain("slf4j-nop", "floe-sandbox");
    // The versions that the other tests have run with.
    assertThat(libraries(classPath)).isSubsetOf(libraries(System.getProperty("java.class.path")));
  }

  @Test
  void bringsPostgresOwnDriverAndKeepsItToItself() throws Exception {
    scene.source("jdbc_pg", "CREATE TABLE orders AS SELECT 1.50 AS amount");
    String url = "jdbc:floe:" + scene.config("", UnaryOperator.identity());

    ProcessResult host =
        ProcessResult.run(
            Jvm.RUNNING.quickJava(
                scene,
                "-cp",
                "target/test-classes" + File.pathSeparator + JAR,
                DriverListProgram.class.getName(),
                url,
                "SELECT * FROM jdbc_pg.orders"),
            scene.folder());

    assertThat(host.lines()).as("%s", host).containsExactly("1.50", "io.floe.jdbc.FloeDriver");
  }

  @Test
  @Tag("long")
  void aPostgresUrlMayNameAClassOfThatDriver() throws Exception {
    try (PostgresServer postgres = PostgresServer.start()) {
      // The server must own its key.
      postgres.sql(
          "postgres",
"""
COPY (SELECT WHERE false) TO PROGRAM 'openssl req -x509 -nodes -subj /CN=test -newkey rsa:2048 -keyout server.key -out server.crt';
ALTER SYSTEM SET ssl = on;
SELECT pg_reload_conf();
""");
      await(() -> postgres.sql("postgres", "SHOW ssl").equals("on"));
      Path config =
          scene.config(
              "  tls: { jdbc: { url: '%s?user=etl&password=%s&ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory&sslmode=require' } }\n"
                  .formatted(postgres.jdbcUrl("postgres"), postgres.password()),
              UnaryOperator.identity());

      ProcessResult host =
          ProcessResult.run(
              Jvm.RUNNING.quickJava(
                  scene,
                  "-cp",
                  "target/test-classes" + File.pathSeparator + JAR,
                  DriverListProgram.class.getName(),
                  "jdbc:floe:" + config,
                  "SELECT * FROM TABLE(floe.native_query('tls', 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'))"),
              scene.folder());

      assertThat(host.lines()).as("%s", host).startsWith("true");
    }
  }

  private ProcessResult host(
      BiFunction<Scene, String[], ProcessBuilder> jvm,
      String classPath,
      Class<?> program,
      String... jar)
      throws Exception {
    ProcessBuilder java =
        jvm.apply(
            scene,
            new String[] {
              "-cp",
              "target/test-classes" + (classPath.isEmpty() ? "" : File.pathSeparator + classPath),
              program.getName(),
              "jdbc:floe:" + orders(),
              LoadTest.load("lite")
            });
    java.command().addAll(List.of(jar));
    java.environment().put("CH_DATABASE", scene.name);
    ProcessResult ended = ProcessResult.run(java, scene.folder());
    assertThat(scene.events("*")).as("%s", ended).isEqualTo(LoadTest.GOOD);
    return ended;
  }

  private static List<String> libraries(String classPath) {
    return Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .splitToStream(classPath)
        .map(jar -> Path.of(jar).getFileName().toString())
        .filter(jar -> !jar.matches("floe-.*|error_prone_annotations.*"))
        .toList();
  }

  @Test
  void holdsNoClassThatCouldClashWithAHostsExceptNativeBindings() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .allMatch(name -> name.matches("(io/floe|com/sun/jna|com/github/luben)/.*"));
    }
  }

  @Test
  void stockSqllineRunsAScriptAndFailsOnAnAbort() throws Exception {
    Path config = orders();
    String load = LoadTest.load("lite") + ";\n";

    ProcessResult aborted = sqlline(config, "SET floe.severity = 'abort';\n" + load);
    ProcessResult loaded =
        sqlline(
            config,
            "SET clickhouse.max_insert_threads = 2;\n"
                + load
                + "SELECT * FROM floe.rejected;\n!columns events\n!primarykeys orders\n!procedures\n!typeinfo\n!dbinfo\n");

    assertThat(aborted.status()).isNotZero();
    assertThat(aborted.errors()).contains("FLOE-4001");
    assertThat(String.join("\n", loaded.lines()))
        .contains("not_null", "'created_at','93','TIMESTAMP'", "'floe','purge'");
    assertThat(loaded.errors()).contains("2 rows affected").doesNotContain("SLF4J", "Error");
    assertThat(scene.events("*")).isEqualTo(LoadTest.GOOD);
  }

  private ProcessResult sqlline(Path config, String script) throws Exception {
    return ProcessResult.run(
        Jvm.RUNNING.quickJava(
            scene,
            "-cp",
            "target/stock-sqlline.jar" + File.pathSeparator + JAR,
            "sqlline.SqlLine",
            "-u",
            "jdbc:floe:" + config,
            "--connectInteractionMode=notAskCredentials",
            "--outputformat=csv",
            "--run=" + Files.writeString(scene.folder().resolve("load.sql"), script)),
        scene.folder());
  }
}
