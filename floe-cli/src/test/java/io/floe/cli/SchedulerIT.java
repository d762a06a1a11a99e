package io.floe.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.floe.cli.Launch.Done;
import io.floe.sandbox.RunningClickHouse;
import io.floe.sandbox.SqliteFile;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The flags for a scheduler: --var, --fail-on-rejects, --metrics-file and sql -e. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Execution(ExecutionMode.CONCURRENT)
class SchedulerIT {
  private static final String FLOE = Path.of("../bin/floe").toAbsolutePath().toString();
  private static final String LAST_SUCCESS = "floe_last_success_timestamp_seconds";

  /** As SQL, and so with its apostrophe doubled. */
  private static final String AWKWARD = " a=b&c%20?\"d\" it''s \\ ${X}; é😀 ";

  private static final String CONFIG =
      """
      version: "0.2"
      credentials:
        warehouse: { user: "${CH_USER}", password: "${password}" }
      connections:
        odbc: { odbc: { connection_string: "Driver=SQLite3;Database=shop.sqlite" } }
        ch: { clickhouse: { url: "${CH_URL}", database: %s, credentials: warehouse } }
      entities:
        - name: events
          source: { odbc: { connection: odbc, query: "SELECT id FROM orders WHERE day = '${DAY}'" } }
          sink: { write_mode: append, accepted: { clickhouse: { connection: ch, table: events } } }
          policy: { severity: "${SEVERITY}" }
      """;

  private static RunningClickHouse server;

  @TempDir Path folder;
  private final String database = "floe_test_" + UUID.randomUUID().toString().replace("-", "");
  private final Closer resources = Closer.create();
  private String javaOptions =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=ar -Duser.country=EG";

  @BeforeAll
  static void startServer() throws IOException {
    server = RunningClickHouse.forTests();
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @BeforeEach
  void createDatabases() throws IOException {
    new SqliteFile(folder.resolve("shop.sqlite"))
        .sql(
            "CREATE TABLE orders (id INTEGER, day TEXT); INSERT INTO orders VALUES (1, '%1$s'), (NULL, '%1$s'), (3, '%1$s'), (4, 'tue')"
                .formatted(AWKWARD));
    clickHouse("CREATE DATABASE $db ENGINE = Atomic");
    resources.register(() -> clickHouse("DROP DATABASE $db SYNC"));
    clickHouse("CREATE TABLE $db.events (id Int64) ENGINE = MergeTree ORDER BY id");
    Files.writeString(folder.resolve("floe.yml"), CONFIG.formatted(database));
    Files.createDirectory(folder.resolve("metrics"));
  }

  @AfterEach
  void release() throws IOException {
    resources.close();
  }

  private String clickHouse(String statement) throws IOException {
    return server.endpoint().sql(statement.replace("$db", database));
  }

  /** Through a script, so that the arguments are UTF-8 whatever this JVM's locale. */
  private Launch floe(String command, String... more) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                FLOE,
                command,
                "-c",
                "floe.yml",
                "--var",
                "DAY=" + AWKWARD,
                "--var=password=" + server.endpoint().password()));
    words.addAll(List.of(more));
    Path job =
        Files.writeString(
            Files.createTempFile(folder, "job", ".sh"),
            words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" ", "umask 077; exec ", "")));
    ProcessBuilder shell = new ProcessBuilder("sh", job.toString());
    shell
        .environment()
        .putAll(
            Map.of(
                "CH_URL",
                server.endpoint().url().toString(),
                "CH_USER",
                server.endpoint().user(),
                "DAY",
                "tue",
                "SEVERITY",
                "reject",
                "FLOE_JAVA_OPTIONS",
                javaOptions,
                "LC_ALL",
                "C.UTF-8"));
    return resources.register(Launch.start(shell, folder));
  }

  private Done run(String... more) throws Exception {
    List<String> flags =
        new ArrayList<>(List.of("--metrics-file", "metrics/floe.prom", "--log-format", "json"));
    flags.addAll(List.of(more));
    return floe("run", flags.toArray(String[]::new)).finish();
  }

  private Path metrics() {
    return folder.resolve("metrics/floe.prom");
  }

  private long gauge(String name) throws IOException {
    String start = name + "{entity=\"events\"} ";
    List<String> samples =
        Files.readAllLines(metrics()).stream().filter(line -> line.startsWith(start)).toList();
    assertThat(samples).as(Files.readString(metrics())).hasSize(1);
    return Long.parseLong(samples.get(0).substring(start.length()));
  }

  /** Returns the URL of a proxy that takes a step before it passes on a request with that text. */
  private String proxyThat(String text, Runnable step) throws IOException {
    FaultProxy proxy = resources.register(new FaultProxy(server.endpoint().url()));
    proxy.follow(
        (index, request) -> {
          if (request.contains(text)) {
            step.run();
          }
          return Fault.NONE;
        });
    return proxy.url().toString();
  }

  @Test
  void rejectsHaveTheirExitCodeAndTheirGauge() throws Exception {
    long start = Instant.now().getEpochSecond();

    Done run = run("--fail-on-rejects").exits(3);

    assertThat(run.fields("run_finished", "status", "exit_code")).containsExactly("rejected|3");
    assertThat(clickHouse("SELECT groupArray(id) FROM $db.events")).isEqualTo("[1,3]");
    assertThat(
            List.of(gauge("floe_rows"), gauge("floe_accepted_rows"), gauge("floe_rejected_rows")))
        .containsExactly(3L, 2L, 1L);
    assertThat(gauge(LAST_SUCCESS)).isBetween(start, Instant.now().getEpochSecond());
    assertThat(metrics()).content().containsPattern("floe_duration_seconds\\S+ [0-9.]+\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(metrics())))
        .isEqualTo("rw-r--r--");
    assertThat(metrics().getParent().toFile().list()).containsExactly("floe.prom");
  }

  @Test
  void aStatementArrivesAsItWasTypedAndNeedsNoDisk() throws Exception {
    javaOptions += " -Duser.home=home -Djava.io.tmpdir=none";

    Done sql =
        floe(
                "sql",
                "-e",
                "-- it's; a comment\nSELECT char_length('a;\n!quit \n# b') AS n, 'é' AS \"x;\", max(id) AS top\nFROM ch.events; -- it's done")
            .finish();

    assertThat(sql.exits(0).out()).isEqualTo("n   x;  top\n13  é   NULL\n");
    assertThat(sql.err()).isEmpty();
    assertThat(folder.resolve("home")).doesNotExist();
    assertThat(folder.resolve("report")).doesNotExist();
  }

  @Test
  @Tag("long")
  void theLastSuccessOutlivesEveryRunThatPublishesNothing() throws Exception {
    run("--load-key", "mon").exits(0);
    long success = gauge(LAST_SUCCESS);

    // As in a new container, where only the ledger knows.
    Files.delete(metrics());
    run("--load-key", "mon", "--fail-on-rejects").exits(0);
    assertThat(List.of(gauge(LAST_SUCCESS), gauge("floe_rejected_rows")))
        .containsExactly(success, 1L);
    Files.delete(metrics());
    run("--dry-run", "--fail-on-rejects").exits(3);
    assertThat(gauge(LAST_SUCCESS)).isEqualTo(success);
    Files.delete(metrics());
    run("--var", "SEVERITY=abort", "--fail-on-rejects").exits(2);
    assertThat(List.of(gauge(LAST_SUCCESS), gauge("floe_accepted_rows")))
        .containsExactly(success, 0L);

    // Only the earlier file knows.
    Files.move(folder.resolve("report"), folder.resolve("lost"));
    Files.writeString(folder.resolve("report"), "not a folder");
    run().exits(1);
    assertThat(gauge(LAST_SUCCESS)).isEqualTo(success);
    Files.delete(folder.resolve("floe.yml"));
    run().exits(1);
    assertThat(gauge(LAST_SUCCESS)).isEqualTo(success);
    assertThat(metrics()).content().doesNotContain("floe_rows{");
  }

  @Test
  @Tag("long")
  void aLoadOfNoRowsIsASuccess() throws Exception {
    run("--var", "DAY=never", "--fail-on-rejects").exits(0);

    assertThat(gauge("floe_rows")).isZero();
    assertThat(gauge(LAST_SUCCESS)).isPositive();
  }

  @Test
  @Tag("long")
  void metricsThatAreLostAfterAPublishedLoadAreOnlyAWarning() throws Exception {
    String url = proxyThat("ATTACH PARTITION", () -> metrics().getParent().toFile().delete());

    Done run = run("--var", "CH_URL=" + url).exits(0);

    assertThat(run.fields("warning", "message"))
        .anyMatch(text -> text.contains("metrics/floe.prom cannot be written"));
    assertThat(run.out().lines().toList()).last().asString().contains("run_finished");
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("2");
  }

  @Test
  @Tag("long")
  void everyCommandTakesVariablesAndShowsNone() throws Exception {
    javaOptions = "-XX:TieredStopAtLevel=1 -Duser.home=" + folder;
    String query = "SELECT 1000 + sum(id) FROM src.events;\n";
    Files.writeString(folder.resolve("script.sql"), query + "SELECT count(*) FROM ch.events;");
    Launch shell = floe("sql");
    shell.type("!verbose\n!reconnect\n!list\n!dbinfo\n" + query + "!quit\n");
    shell.process().getOutputStream().close();

    List<Done> all =
        List.of(
            shell.finish(),
            floe("sql", "-f", "script.sql").finish().exits(0),
            floe("validate", "--connect").finish().exits(0),
            floe("verify").finish().exits(2),
            floe("run", "--verbose", "--var", "password=wrong-s3cret").finish().exits(1));

    assertThat(all.subList(0, 2)).allSatisfy(done -> assertThat(done.out()).contains("1004"));
    assertThat(all.get(4).err()).contains("--var DAY=... --var password=... --connect");
    assertThat(all)
        .allSatisfy(done -> assertThat(done.out() + done.err()).doesNotContain("a=b&c", "s3cret"));
    assertThat(folder.resolve(".sqlline/history"))
        .content()
        .contains("src.events")
        .doesNotContain("a=b&c");
  }

  @Test
  @Tag("long")
  void aStatementLoadsStreamsOrFails() throws Exception {
    String sixTimes =
        IntStream.range(0, 6).mapToObj(n -> "odbc.orders t" + n).collect(joining(", "));

    assertThat(
            floe("sql", "-e", "INSERT INTO ch.events SELECT id FROM src.events")
                .finish()
                .exits(0)
                .out())
        .isEqualTo("2 rows affected\n");
    assertThat(floe("sql", "-e", "SELECT t0.id FROM " + sixTimes).finish().exits(0).out())
        .hasLineCount(1 + 4096);
    assertThat(floe("sql", "-e", "SELECT * FROM ch.nowhere").finish().exits(1).err())
        .startsWith("error: FLOE-2003")
        .hasLineCount(1);
    assertThat(floe("sql", "-e", "SELECT 1; SELECT 2").finish().exits(1).out()).isEmpty();
  }

  @Test
  @Tag("long")
  void sigtermCancelsAStatementAndItCleansUp() throws Exception {
    CountDownLatch staging = new CountDownLatch(1);
    String url = proxyThat("CREATE TABLE", staging::countDown);
    String endless =
        IntStream.range(0, 20).mapToObj(n -> "odbc.orders t" + n).collect(joining(", "));
    Launch sql =
        floe(
            "sql",
            "--var",
            "CH_URL=" + url,
            "-e",
            "INSERT INTO ch.events SELECT coalesce(t0.id, 0) AS id FROM " + endless);

    staging.await();
    sql.process().destroy();

    assertThat(sql.finish().exits(1).err()).contains("cancelled", "untouched");
    assertThat(clickHouse("SHOW TABLES FROM $db")).isEqualTo("events");
  }

  @Test
  @Tag("long")
  void theDemoRefusesAVariableAndDoesNotShowIt() throws Exception {
    for (String command : List.of("demo", "sandbox")) {
      assertThat(
              Launch.start(new ProcessBuilder(FLOE, command, "--var=PW=s3cret"), folder)
                  .finish()
                  .exits(1)
                  .err())
          .contains("--var has nothing to set")
          .doesNotContain("s3cret");
    }
  }
}
