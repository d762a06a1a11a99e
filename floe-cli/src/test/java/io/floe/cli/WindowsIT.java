package io.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.RunningClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The archive on a Windows JDK under Wine, whose ODBC calls go on to unixODBC. bin/check-wine runs
 * it.
 */
@Tag("wine")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WindowsIT {
  private static final String CONFIG =
      """
 version: "0.2"
 credentials:
   warehouse: { user: "%s", password: "%s" }
 connections:
   pg: { jdbc: { url: "%s?user=etl&password=${DB_PASSWORD}" } }
   odbc: { odbc: { connection_string: "%s" } }
   child: { odbc: { connection_string: "%s", isolation: process } }
   lost: { odbc: { connection_string: "DSN=Größe" } }
   ch: { clickhouse: { url: "%s", database: default, credentials: warehouse, compression: zstd } }
 entities:
   - name: aux
     source: { jdbc: { connection: pg, query: "SELECT g AS id, CASE WHEN g %% 1000 > 0 THEN 'é😀' || pg_sleep(CASE WHEN g %% 50 = 1 THEN 0.05 ELSE 0 END) END AS v FROM generate_series(1, 4000) g", fetch_size: 50 } }
     sink: { accepted: { clickhouse: { connection: ch, table: held, publish: direct } }, rejected: { format: csv, path: rejected } }
     policy: { severity: reject }
 """;

  /**
   * Opens every record of a run for a moment, again and again, as a scanner does: so that it can be
   * neither replaced nor deleted.
   */
  private static final String SCANNER =
      """
 import java.io.*;

 class Scanner {
   public static void main(String[] arguments) throws Exception {
     System.out.println("scanning");
     while (true) {
       try (InputStream held = new FileInputStream(arguments[0])) {
         System.out.println("held");
         Thread.sleep(1500);
       } catch (IOException absent) {
       }
       Thread.sleep(300);
     }
   }
 }
 """;

  @TempDir static Path folder;
  private static final Closer RUNNING = Closer.create();
  private static final Map<String, String> ENVIRONMENT = new HashMap<>();
  private static ClickHouseEndpoint clickHouse;

  @BeforeAll
  static void install() throws Exception {
    clickHouse = RUNNING.register(RunningClickHouse.forTests()).endpoint();
    PostgresServer postgres = RUNNING.register(PostgresServer.start());
    postgres.sql(
        "postgres",
        "CREATE TABLE orders AS SELECT g AS id, 'é😀' || g AS v FROM generate_series(1, 70000) g");

    Files.writeString(
        folder.resolve("floe.yml"),
        CONFIG.formatted(
            clickHouse.user(),
            clickHouse.password(),
            postgres.jdbcUrl("postgres"),
            postgres.connectionString("postgres"),
            postgres.connectionString("postgres"),
            clickHouse.url()));
    ENVIRONMENT.putAll(
        Map.of(
            "WINEPREFIX",
            folder.resolve("wine").toString(),
            "WINEDEBUG",
            "-all",
            "LC_ALL",
            "C.UTF-8",
            "DB_PASSWORD",
            postgres.password(),
            "JAVA_HOME",
            "Z:" + System.getProperty("floe.windowsJdk").replace('/', '\\')));
    Files.createDirectory(folder.resolve("my programs"));
    start(
            "tar",
            "-xzf",
            Path.of("target/floe-jdbc-" + System.getProperty("floe.version") + ".tar.gz")
                .toAbsolutePath()
                .toString(),
            "-C",
            "my programs",
            "--strip-components=1")
        .finish()
        .exits(0);
    start("wine", "wineboot").finish().exits(0);
  }

  @AfterAll
  static void stop() throws Exception {
    RUNNING.close();
    start("wineserver", "--wait").finish();
  }

  private static Launch start(String... command) throws IOException {
    ProcessBuilder program = new ProcessBuilder(command);
    program
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    program.environment().putAll(ENVIRONMENT);
    return Launch.start(program, folder);
  }

  private static Launch.Done floe(String arguments) throws Exception {
    Files.writeString(
        folder.resolve("job.cmd"),
        "@call \"my programs\\bin\\floe.cmd\" " + arguments + "\r\n@exit /b %errorlevel%\r\n");
    return start("wine", "cmd", "/c", "job.cmd").finish();
  }

  private static Launch.Done sql(String script) throws Exception {
    Files.writeString(folder.resolve("my script.sql"), script + ";\r\n");
    return floe("sql -c floe.yml -f \"my script.sql\"");
  }

  @Test
  void aJdbcSourceIsLoadedAsZstd() throws Exception {
    load("pg", 70_000);
  }

  @Test
  void anOdbcSourceIsLoaded() throws Exception {
    load("odbc", 70_000);
  }

  @Test
  void anOdbcSourceIsLoadedThroughAChildProcess() throws Exception {
    load("child", 70_000);
  }

  private static void load(String source, int rows) throws Exception {
    clickHouse.sql(
        "CREATE TABLE default.%s (id Int32, v String) ENGINE = MergeTree ORDER BY id"
            .formatted(source));
    sql("INSERT INTO ch.%s SELECT * FROM %1$s.orders".formatted(source)).exits(0);
    assertThat(
            clickHouse
                .sql("SELECT countIf(v = concat('é😀', toString(id))) FROM default." + source)
                .strip())
        .isEqualTo(String.valueOf(rows));
  }

  @Test
  void aRunSurvivesAScannerAndMayBeNamedLikeADevice() throws Exception {
    clickHouse.sql("CREATE TABLE default.held (id Int32, v String) ENGINE = MergeTree ORDER BY id");
    Files.writeString(folder.resolve("Scanner.java"), SCANNER);
    try (Launch scanner =
        start(
            "wine",
            System.getProperty("floe.windowsJdk") + "/bin/java.exe",
            "Scanner.java",
            "report\\run_held\\%61ux\\record.json")) {
      scanner.awaitOutput("scanning");
      floe("run -c floe.yml --run-id held").exits(0);
      scanner.awaitOutput("held");
    }
    assertThat(clickHouse.sql("SELECT count() FROM default.held").strip()).isEqualTo("3996");
    assertThat(folder.resolve("rejected/part-00000.csv")).exists();
    assertThat(
            sql("SELECT status || ' ' || target_state FROM floe.runs WHERE run_id = 'held'")
                .exits(0)
                .out())
        .contains("rejected published");
  }

  @Test
  void aFailureHasItsExitCodeAndWindowsRemedy() throws Exception {
    Launch.Done failed = sql("SELECT * FROM lost.orders").exits(1);
    assertThat(failed.out() + failed.err())
        .contains("FLOE-3002", "Größe", "ODBC Data Sources (64-bit)");
    assertThat(floe("demo").exits(1).err()).contains("WSL");
  }
}
