package io.floe.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.RunningClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Loads on a real Spark, from PostgreSQL into ClickHouse. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SparkIT {
  /** The first reader to come to the row 9000 stalls there for good, and later ones pass. */
  private static final String SOURCE =
      """
      CREATE TABLE stored AS SELECT g AS id, CASE WHEN g % 100 > 0 THEN 'm' || g END AS email FROM generate_series(1, 30000) g;
      CREATE FUNCTION stall(id int) RETURNS int STABLE LANGUAGE plpgsql AS
        'BEGIN IF id = 9000 AND pg_try_advisory_lock(1) THEN PERFORM pg_sleep(600); END IF; RETURN 0; END';
      CREATE VIEW orders AS SELECT id, email, stall(id) AS zero FROM stored;
      """;

  private static final String CONFIG =
      """
      version: "0.2"
      report: { clickhouse: { connection: ch, database: %1$s_ledger }, lease: 10s }
      credentials: { ch: { user: "%2$s", password: "${CH_PASSWORD}" } }
      connections:
        pg: { odbc: { connection_string: "%3$s", fetch_size: 1000, partitions: { orders: { column: id, count: 3 } } } }
        ch: { clickhouse: { url: "%4$s", database: %1$s, credentials: ch } }
      entities:
        - name: events
          source: { sql: { query: "SELECT * FROM pg.orders" } }
          sink: { accepted: { clickhouse: { connection: ch, table: events } } }
          policy: { severity: "${SEVERITY}" }
          schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: email, type: string, nullable: false }] }
      """;

  private static PostgresServer postgres;
  private static RunningClickHouse server;

  private final String name = "floe_test_" + UUID.randomUUID().toString().replace("-", "");
  @TempDir Path folder;

  @BeforeAll
  static void startServers() throws IOException {
    postgres = PostgresServer.start();
    server = RunningClickHouse.forTests();
  }

  @AfterAll
  static void stopServers() throws IOException {
    postgres.close();
    server.close();
  }

  @BeforeEach
  void createTarget() throws IOException {
    postgres.sql("postgres", "CREATE DATABASE " + name);
    postgres.sql(name, SOURCE);
    clickHouse("CREATE DATABASE $db ENGINE = Atomic");
    clickHouse(
        "CREATE TABLE $db.events (id Int64, email String, zero Int32) ENGINE = MergeTree ORDER BY id");
    Files.writeString(
        folder.resolve("floe.yml"),
        CONFIG.formatted(
            name,
            server.endpoint().user(),
            postgres.connectionString(name),
            server.endpoint().url()));
  }

  @AfterEach
  void dropTarget() throws IOException {
    clickHouse("DROP DATABASE $db SYNC");
    clickHouse("DROP DATABASE IF EXISTS $db_ledger SYNC");
  }

  @Test
  void aSlowTaskThatRunsTwiceLeavesItsRowsAndRejectsOnce() throws Exception {

    try (SparkSubmit spark =
        submit(
            List.of(
                "spark.speculation=true",
                "spark.speculation.quantile=0.5",
                "spark.speculation.multiplier=1",
                "spark.speculation.efficiency.enabled=false",
                "spark.locality.wait=0"),
            "reject",
            "--log-format=json",
            "--fail-on-rejects")) {
      spark.assertExits(3);
      assertThat(spark.output().lines()).isNotEmpty().allMatch(line -> line.matches("\\{.*}"));
      assertThat(spark.output() + spark.errors())
          .doesNotContain(postgres.password())
          .doesNotContain(server.endpoint().password());
    }
    assertLoadedOnce();
  }

  @Test
  @Tag("long")
  void aTaskWhoseExecutorIsKilledIsRepeated() throws Exception {

    try (SparkSubmit spark = submit(List.of(), "reject")) {
      awaitStall(spark);
      spark.killExecutors();
      spark.assertExits(0);
      assertThat(spark.errors()).contains("ExecutorLostFailure");
    }
    assertLoadedOnce();
  }

  @Test
  @Tag("long")
  void aKilledDriverChangesNothingAndTheNextRunClearsUp() throws Exception {

    try (SparkSubmit spark = submit(List.of(), "reject", "--load-key=night")) {
      awaitStall(spark);
    }
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("0");
    try (SparkSubmit spark = submit(List.of(), "reject", "--load-key=night")) {
      spark.assertExits(0);
    }
    assertLoadedOnce();
    assertThat(clickHouse("SELECT status, target_state FROM $db_ledger.runs ORDER BY started_at"))
        .isEqualTo("failed\tuntouched\nrejected\tpublished");
  }

  @Test
  @Tag("long")
  void aSignalOrAnAbortStopsTheTasksAndLeavesNothing() throws Exception {

    try (SparkSubmit spark = submit(List.of(), "reject")) {
      awaitStall(spark);
      spark.stop();
      spark.assertExits(1);
      assertThat(spark.errors()).contains("FLOE-5001", "untouched");
    }
    try (SparkSubmit spark = submit(List.of(), "abort")) {
      spark.assertExits(2);
      assertThat(spark.errors()).contains("FLOE-4001", "not_null(email)");
    }
    assertThat(clickHouse("SELECT count() FROM $db.events")).isEqualTo("0");
    assertThat(clickHouse("SHOW TABLES FROM $db")).isEqualTo("events");
  }

  @Test
  void theJarHasNoClassThatSparkHas() throws IOException {
    try (JarFile jar = new JarFile(SparkSubmit.JAR.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(entry -> entry.endsWith(".class")))
          .allMatch(entry -> entry.matches("(io/floe|com/sun/jna|com/github/luben)/.*"));
    }
  }

  private SparkSubmit submit(List<String> settings, String severity, String... flags)
      throws IOException {
    return new SparkSubmit(
        folder,
        Map.of("DB_PASSWORD", postgres.password(), "CH_PASSWORD", server.endpoint().password()),
        settings,
        Stream.concat(
                Stream.of("-c", "floe.yml", "--var", "SEVERITY=" + severity), Stream.of(flags))
            .toArray(String[]::new));
  }

  /** Until a task has stalled, and some rows are staged. */
  private void awaitStall(SparkSubmit spark) throws Exception {
    while (postgres
            .sql(
                name,
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
            .isEmpty()
        || clickHouse("SELECT 1 FROM system.tables WHERE database = '$db' AND total_rows > 0")
            .isEmpty()) {
      assertThat(spark.isAlive()).as(spark.errors()).isTrue();
      Thread.sleep(200);
    }
  }

  private void assertLoadedOnce() throws IOException {
    assertThat(
            clickHouse(
                "SELECT count(), uniqExact(id), countIf(email = 'm' || toString(id)) FROM $db.events"))
        .isEqualTo("29700\t29700\t29700");
    assertThat(
            clickHouse(
                """
        SELECT count(), countIf(row_index = bitShiftLeft(intDiv(JSONExtract(row_data, 'id', 'Int64') - 1, 10000), 40) + (JSONExtract(row_data, 'id', 'Int64') - 1) % 10000)
        FROM $db_ledger.rejected WHERE run_id IN (SELECT run_id FROM $db_ledger.runs WHERE target_state = 'published' AND rejected_total = 300)
        """))
        .isEqualTo("300\t300");
    assertThat(clickHouse("SHOW TABLES FROM $db")).isEqualTo("events");
  }

  private String clickHouse(String statement) throws IOException {
    return server.endpoint().sql(statement.replace("$db", name));
  }
}
