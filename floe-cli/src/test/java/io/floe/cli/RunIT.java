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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** bin/floe run and validate, from SQLite's ODBC driver into ClickHouse. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Execution(ExecutionMode.CONCURRENT)
class RunIT {
  private static final String FLOE = Path.of("../bin/floe").toAbsolutePath().toString();
  private static final String CTRL_C = "\003";
  private static final String GOOD = "SELECT id, email FROM orders WHERE id < 3";
  private static final String MIXED = "SELECT id, email FROM orders";
  private static final String ENDLESS =
      "SELECT t0.id, t0.email FROM orders t0"
          + IntStream.range(1, 20).mapToObj(n -> " CROSS JOIN orders t" + n).collect(joining());
  private static final String CONFIG =
      """
      version: "0.2"
      credentials:
        warehouse: { user: "${CH_USER}", password: "${CH_PASSWORD}" }
      connections:
        odbc: { odbc: { connection_string: "Driver=SQLite3;Database=shop.sqlite", fetch_size: 5000 } }
        ch: { clickhouse: { url: "${CH_URL}", database: %s, credentials: warehouse } }
      entities:
      """;
  private static final String ENTITY =
      """
        - name: %1$s
          source: { odbc: { connection: odbc, query: "%2$s" } }
          sink: { write_mode: append, accepted: { clickhouse: { connection: ch, table: %1$s } } }
          policy: { severity: %3$s }
          schema: { checks: [{ name: small, expression: "id <> 6" }] }
      """;

  private static RunningClickHouse server;

  @TempDir Path folder;
  private final String database = "floe_test_" + UUID.randomUUID().toString().replace("-", "");
  private final Map<String, String> environment = new HashMap<>();
  private final Closer resources = Closer.create();

  /** The log says "publishing" a moment before the request, and a cancel still wins until then. */
  private final CountDownLatch attaching = new CountDownLatch(1);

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
            "CREATE TABLE orders (id INTEGER, email TEXT); INSERT INTO orders VALUES (1, 'a'), (2, 'b'),"
                + " (3, NULL), (4, NULL), (5, NULL), (6, 'f')");
    clickHouse("CREATE DATABASE $db ENGINE = Atomic");
    resources.register(() -> clickHouse("DROP DATABASE $db SYNC"));
    environment.putAll(
        Map.of(
            "CH_URL", server.endpoint().url().toString(),
            "CH_USER", server.endpoint().user(),
            "CH_PASSWORD", server.endpoint().password(),
            "FLOE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=tr",
            "TERM", "xterm",
            "SHELL", "/bin/sh",
            "LC_ALL", "C.UTF-8"));
  }

  @AfterEach
  void release() throws IOException {
    resources.close();
  }

  private String clickHouse(String statement) throws IOException {
    return server.endpoint().sql(statement.replace("$db", database));
  }

  /** Creates its table too. */
  private String entity(String name, String query, String severity) throws IOException {
    clickHouse(
        "CREATE TABLE $db.`" + name + "` (id Int64, email String) ENGINE = MergeTree ORDER BY id");
    return ENTITY.formatted(name, query, severity);
  }

  private void configure(String... entities) throws IOException {
    Files.writeString(
        folder.resolve("my floe.yml"), CONFIG.formatted(database) + String.join("", entities));
  }

  private Launch start(List<String> command) throws IOException {
    ProcessBuilder program = new ProcessBuilder(command);
    program.environment().putAll(environment);
    return resources.register(Launch.start(program, folder));
  }

  private Launch floe(String command, String... arguments) throws IOException {
    return start(
        Stream.concat(Stream.of(FLOE, command, "-c", "my floe.yml"), Stream.of(arguments))
            .toList());
  }

  /** A build that runs in the background hands down an ignored SIGINT, which env undoes. */
  private Launch runOnATerminal() throws IOException {
    environment.put("FLOE", FLOE);
    return start(
        List.of(
            "script",
            "--quiet",
            "--return",
            "--flush",
            "--command",
            "exec env --default-signal=INT \"$FLOE\" run -c 'my floe.yml' --run-id night",
            "/dev/null"));
  }

  /** ClickHouse gets the publishing request only when the returned latch is opened. */
  private CountDownLatch holdPublication() throws IOException {
    CountDownLatch release = new CountDownLatch(1);
    FaultProxy proxy = resources.register(new FaultProxy(server.endpoint().url()));
    resources.register(
        () -> {
          release.countDown();
          proxy.awaitQuiet();
        });
    proxy.follow(
        (index, request) -> {
          if (request.contains("ATTACH PARTITION")) {
            attaching.countDown();
            release.await();
          }
          return Fault.NONE;
        });
    environment.put("CH_URL", proxy.url().toString());
    return release;
  }

  private void assertCancelledCleanly() throws IOException {
    assertThat(clickHouse("SHOW TABLES FROM $db")).isEqualTo("events");
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("0");
    assertThat(folder.resolve("report/run_night/run.summary.json"))
        .content()
        .contains("\"failed\"");
    assertThat(folder.resolve("report/run_night/events/record.json"))
        .content()
        .contains("FLOE-5001", "untouched");
    assertThat(folder.resolve("report/live")).isEmptyDirectory();
  }

  @Test
  void aNightsLogShowsTheResultsAndItsRetryLoadsNothingTwice() throws Exception {
    configure(
        entity("events", MIXED, "reject"),
        entity("unasked", GOOD, "abort"),
        entity("more", GOOD, "abort"));
    String key = "it's ? 'monday'";

    Done night =
        floe("run", "--entities", "More, events", "--run-id", "night", "--load-key", key)
            .finish()
            .exits(0);

    assertThat(night.out())
        .containsPattern("\\A\\S+Z Run night started\n")
        .containsPattern(
            "more +ch.more +success +published +2 +2 +0 +.*\nevents +ch.events +rejected +published +6 +2 +4 ")
        .containsPattern(
            "events +not_null +email +reject +3  #{24}\nevents +small +reject +1  #{8}\n")
        .endsWith("Z Run night finished: rejected\n")
        .doesNotContain("\033", "\r", "unasked");
    assertThat(night.err()).startsWith("warning: FLOE-9004").hasLineCount(1);

    Files.write(
        folder.resolve("rejects.sql"),
        night.out().lines().filter(line -> line.contains("SELECT")).toList());
    Launch rejects = floe("sql", "-f", "rejects.sql");
    Done retry = floe("run", "--entities=events", "--load-key", key, "--quiet").finish().exits(0);

    assertThat(rejects.finish().exits(0).out()).contains("{\"id\":\"5\",\"email\":null}", "small");
    assertThat(retry.out()).isEmpty();
    assertThat(retry.err()).startsWith("warning: FLOE-9008").hasLineCount(1);
    assertThat(clickHouse("SELECT _table, count() FROM merge('$db', '') GROUP BY 1 ORDER BY 1"))
        .isEqualTo("events\t2\nmore\t2");
  }

  @Test
  void anAbortExitsWithTwoAndAsJsonEveryLineIsAnObject() throws Exception {
    configure(entity("größe", MIXED, "abort"), entity("events", GOOD, "abort"));

    Done run = floe("run", "--log-format", "JSON", "--dry-run", "--quiet").finish().exits(2);

    assertThat(run.events())
        .extracting(line -> line.get("level").asText() + " " + line.get("event").asText())
        .containsExactly(
            "info run_started",
            "warn warning",
            "warn violation",
            "warn violation",
            "error entity_finished",
            "info entity_finished",
            "error error",
            "error run_finished");
    assertThat(
            run.fields("violation", "entity", "rule_name", "column_name", "severity", "violations"))
        .containsExactly("größe|not_null|email|abort|3", "größe|small|null|abort|1");
    assertThat(
            run.fields(
                "entity_finished", "target", "status", "target_state", "dry_run", "accepted_total"))
        .containsExactly("ch.größe|aborted|untouched|true|0", "ch.events|success|untouched|true|2");
    assertThat(run.fields("warning", "code")).containsExactly("9009");
    assertThat(run.fields("error", "code")).containsExactly("4001");
    assertThat(run.fields("run_finished", "status", "exit_code", "rows_total"))
        .containsExactly("aborted|2|8");
    assertThat(run.out()).isASCII();
    assertThat(folder.resolve("report/run_" + run.fields("run_finished", "run_id").get(0)))
        .isDirectory();
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("0");
    String manual = Files.readString(Path.of("../docs/command-line.md"));
    run.events()
        .forEach(
            line ->
                line.fieldNames()
                    .forEachRemaining(name -> assertThat(manual).contains("`" + name + "`")));
  }

  @Test
  void aFailureOutranksAnAbortAndEachIsTold() throws Exception {
    configure(entity("events", MIXED, "abort"), entity("lost", "SELECT * FROM nowhere", "abort"));

    Launch verbose = floe("run", "--verbose", "--entities", "lost");
    Done run = floe("run").finish().exits(1);

    assertThat(run.err())
        .containsSubsequence(
            "error: FLOE-4001",
            "error: FLOE-3006",
            "nowhere",
            "floe validate -c 'my floe.yml' --connect")
        .hasLineCount(3);
    assertThat(verbose.finish().exits(1).err()).contains("\tat io.floe.");
  }

  @Test
  void aRunIdOnRecordShowsNothingOfTheEarlierRun() throws Exception {
    configure(entity("events", MIXED, "reject"));
    Files.createDirectories(folder.resolve("report/run_night"));

    Done run = floe("run", "--run-id", "night", "--log-format=json").finish().exits(1);

    assertThat(run.fields("error", "code")).containsExactly("4010");
    assertThat(run.fields("entity_finished")).isEmpty();
  }

  @Test
  void mistakesBeforeARunAreJsonToo() throws Exception {
    Launch flag = floe("run", "--dryrun", "--log-format", "json");
    Launch nothing = floe("run", "--entities", ", ", "--log-format=json");
    Done noFile = floe("run", "--log-format", "json").finish().exits(1);

    assertThat(noFile.fields("error", "code")).containsExactly("1002");
    assertThat(flag.finish().exits(1).fields("run_finished", "run_id", "status", "exit_code"))
        .containsExactly("null|failed|1");
    assertThat(flag.finish().err()).contains("--dry-run", "floe run --help");
    assertThat(nothing.finish().exits(1).fields("error", "message"))
        .singleElement()
        .asString()
        .contains("names no entity");
  }

  @Test
  void aTerminalShowsALiveLineUntilCtrlCCancels() throws Exception {
    configure(entity("events", ENDLESS.replace("t0.email", "t19.email"), "reject"));
    Launch run = runOnATerminal();
    run.awaitOutput("events: loading");
    // The first batch is counted a moment before its staging table is made.
    while (clickHouse("SHOW TABLES FROM $db").lines().count() < 2) {
      Thread.sleep(20);
    }

    run.type(CTRL_C);

    assertThat(run.finish().exits(1).out())
        .startsWith("Run night started")
        .containsPattern(
            "\r\033\\[K\033\\[\\?7levents: loading, [\\d,]+ rows, [\\d,]+ rows/s, [1-9][\\d,]* rejected, [^\r\n]*\r\033\\[K")
        .contains("█".repeat(24), "error: FLOE-5001")
        .doesNotContain("\tat ");
    assertCancelledCleanly();
  }

  @Test
  void sigtermCancels() throws Exception {
    configure(entity("events", ENDLESS, "reject"));
    Launch run = floe("run", "--run-id", "night", "--log-format", "json");
    run.awaitOutput("\"stage\":\"loading\"");

    run.process().destroy();

    Done done = run.finish().exits(1);
    assertThat(done.fields("progress", "entity", "stage", "rows_total", "rows_per_second"))
        .anyMatch(line -> line.matches("events\\|loading\\|[1-9]\\d*\\|\\d+"));
    assertThat(done.fields("error", "code")).containsExactly("5001");
    assertCancelledCleanly();
  }

  @Test
  void aPublicationOutlivesSigtermAndTheExitCodeSaysSo() throws Exception {
    configure(entity("events", GOOD, "abort"));
    CountDownLatch release = holdPublication();
    Launch run = floe("run");
    run.awaitOutput("Z events: publishing, 2 rows");
    attaching.await();

    run.process().destroy();
    assertThat(run.process().waitFor(300, TimeUnit.MILLISECONDS)).isFalse();
    release.countDown();

    assertThat(run.finish().exits(0).out()).contains("published");
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("2");
  }

  @Test
  void aLaterCtrlCEndsItAtOnce() throws Exception {
    configure(entity("events", GOOD, "abort"));
    holdPublication();
    Launch run = runOnATerminal();
    run.awaitOutput("events: publishing");
    attaching.await();

    do {
      run.type(CTRL_C);
    } while (!run.process().waitFor(1200, TimeUnit.MILLISECONDS));

    assertThat(run.finish().exits(130).out()).contains("Ended at once");
  }

  @Test
  void validateAloneReadsOnlyTheFile() throws Exception {
    FaultProxy proxy = resources.register(new FaultProxy(server.endpoint().url()));
    environment.put("CH_URL", proxy.url().toString());
    String entity = ENTITY.formatted("absent", "SELECT * FROM nowhere", "reject");
    String file =
        CONFIG
            .formatted(database)
            .replace("${CH_PASSWORD}", "hunter2")
            .replace("shop.sqlite", "${FLOE_TEST_UNSET}");
    Files.writeString(folder.resolve("my floe.yml"), file + entity);
    Files.writeString(folder.resolve("typo.yml"), file + entity.replace("policy", "polcy"));

    Files.writeString(
        folder.resolve("check.yml"), file + entity.replace("id <> 6", "id > avg(id)"));

    Launch typo = start(List.of(FLOE, "validate", "-c", "typo.yml"));
    Launch check = start(List.of(FLOE, "validate", "-c", "check.yml"));
    Done good = floe("validate").finish().exits(0);

    assertThat(good.out())
        .containsSubsequence(
            "my floe.yml is valid", "2 connections: ch, odbc\n", "1 entity", "absent", "--connect");
    assertThat(good.err()).contains("warning: FLOE-9001").doesNotContain("hunter2");
    assertThat(typo.finish().exits(1).err())
        .contains("error: FLOE-1003", "typo.yml, line 11", "policy")
        .hasLineCount(1);
    assertThat(check.finish().exits(1).err()).contains("FLOE-9016", "small");
    assertThat(proxy.requests()).isEmpty();
    assertThat(folder.resolve("report")).doesNotExist();
  }

  @Test
  void validateConnectsOnRequest() throws Exception {
    String entity = entity("events", GOOD, "reject");
    configure(entity);
    Files.writeString(
        folder.resolve("typo.yml"),
        CONFIG.formatted(database) + entity.replace("table: events", "table: evnets"));

    Launch typo = start(List.of(FLOE, "validate", "-c", "typo.yml", "--connect"));

    assertThat(floe("validate", "--connect").finish().exits(0).out())
        .contains("\nok ", "checks passed")
        .doesNotContain("FAILED");
    assertThat(typo.finish().exits(1).out())
        .containsSubsequence("\nFAILED ", "evnets", "Remedy: ", "1 of ");
  }
}
