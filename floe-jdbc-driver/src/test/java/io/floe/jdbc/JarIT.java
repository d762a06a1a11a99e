package io.floe.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** The all-in-one jar, in the hosts that users give it to. */
class JarIT extends SceneTest {
  private static final Path JAR = Path.of("target/floe-jdbc-all.jar").toAbsolutePath();

  private Path orders() throws IOException {
    scene.sqlite(LoadTest.ORDERS);
    scene.createEvents(LoadTest.COLUMNS);
    return scene.config(Scene.EVENTS.formatted("reject"), UnaryOperator.identity());
  }

  @Test
  void worksInAnIsolatedClassLoaderUnderAForeignContextLoader() throws Exception {
    Path config = orders();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
      Driver driver = Iterables.getOnlyElement(ServiceLoader.load(Driver.class, loader));
      try (Connection connection = driver.connect("jdbc:floe:" + config, scene.properties)) {
        Client floe = new Client(connection);

        assertThat(floe.update(LoadTest.load("lite")).count()).isEqualTo(2);
        assertThat(floe.update(LoadTest.load("lite")).count()).isZero();
        assertThat(floe.row("SELECT max(created_at), sum(amount) FROM ch.events"))
            .isEqualTo("2024-03-31 02:30:00.000001|10.49");
        assertThat(floe.rows("SELECT JSON_VALUE(errors, '$[0].rule') FROM floe.rejected LIMIT 1"))
            .containsExactly("not_null");
        assertThat(floe.error(2002, "SELECT nope FROM ch.events")).contains("'nope' not found");
        assertThat(connection.getMetaData().getDriverVersion()).matches("\\d+\\.\\d+\\.\\d+");
      }
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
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

    assertThat(sqlline(config, "SET floe.severity = 'abort';\n" + load)).isNotZero();
    assertThat(scene.folder().resolve("output")).content().contains("FLOE-4001");
    assertThat(
            sqlline(
                config,
                "SET clickhouse.max_insert_threads = 2;\n"
                    + load
                    + "SELECT * FROM floe.rejected;\n"))
        .isZero();
    assertThat(scene.folder().resolve("output"))
        .content()
        .contains("not_null", "2 rows affected")
        .doesNotContain("SLF4J", "Error");
    assertThat(scene.events("*")).isEqualTo(LoadTest.GOOD);
  }

  private int sqlline(Path config, String script) throws Exception {
    ProcessBuilder sqlline =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            "target/stock-sqlline.jar" + File.pathSeparator + JAR,
            "sqlline.SqlLine",
            "-u",
            "jdbc:floe:" + config,
            "--connectInteractionMode=notAskCredentials",
            "--outputformat=csv",
            "--run=" + Files.writeString(scene.folder().resolve("load.sql"), script));
    scene
        .properties
        .stringPropertyNames()
        .forEach(name -> sqlline.environment().put(name, scene.properties.getProperty(name)));
    Process process =
        sqlline
            .redirectErrorStream(true)
            .redirectOutput(scene.folder().resolve("output").toFile())
            .start();
    process.getOutputStream().close();
    return process.waitFor();
  }
}
