package io.floe.sql.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.gate.ContractTest;
import io.floe.load.LoadTest;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Floe's own form of configuration, and {@code CALL floe.run}. */
class RunTest extends SceneTest {
  private static final String ENTITY =
      """
        - name: %1$s
          source:
            format: odbc
            odbc: { connection_string: "%2$s", query: "%3$s", fetch_size: 2 }
          sink:
            accepted:
              format: clickhouse
              clickhouse: { url: "${CH_URL}", database: %4$s, table: %1$s, credentials: warehouse }
          policy: { severity: %5$s }
      """;

  private String entity(String name, String query, String severity) throws IOException {
    return ENTITY.formatted(
        name,
        Servers.postgres().connectionString("postgres"),
        query.replace("$schema", scene.name),
        scene.name,
        severity);
  }

  private Client inline(String entities) throws Exception {
    return scene.connect(
        "entities:\n" + entities,
        config -> config.replaceFirst("(?s)connections:.*?entities:", "entities:"));
  }

  @Test
  void anInlineEntityIsAViewAndOverwritesItsTarget() throws Exception {
    scene.postgres(LoadTest.ORDERS);
    scene.createEvents(LoadTest.COLUMNS.replace("Nullable(String)", "String"));
    Client floe =
        inline(
            entity(
                "events",
                "SELECT * FROM $schema.orders WHERE status ILIKE 'PEND%' AND status <> '{fn ?}'"
                    + " AND amount <> 2.25; -- today's",
                "reject"));

    floe.rows("CALL floe.run()");
    assertThat(floe.rows("{call FLOE.RUN('Events')}"))
        .isEqualTo(floe.rows("SELECT * FROM floe.last_run"))
        .singleElement()
        .asString()
        .contains("|rejected|published|overwrite|staged|");

    assertThat(scene.events("*")).isEqualTo(LoadTest.GOOD);
    assertThat(floe.rows("SELECT amount, created_at FROM src.events WHERE id = 1"))
        .containsExactly("10.50|2024-03-31 02:30:00.000001");
    assertThat(
            floe.row(
                "SELECT count(*) FROM ch.events a JOIN ch_events.events b USING (id) JOIN odbc.%s.orders USING (id)"
                    .formatted(scene.name)))
        .isEqualTo("3");
    assertThat(floe.plan("CALL floe.run()")).contains("overwrite", "Gate(", "ILIKE");
    assertThat(floe.error(2002, "CALL floe.run('event')")).contains("Did you mean events?");
  }

  @Test
  void aQueryOfSqliteKeepsItsTypesAndItsBadValues() throws Exception {
    scene.sqlite(
        "CREATE TABLE orders (id INTEGER, amount REAL); INSERT INTO orders VALUES (1, 0.1 + 0.2),"
            + " ('x', 1)");
    scene.createEvents("id Int64, amount Float64, twice Int64");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "policy: { severity: reject }, source: { odbc: { connection: lite, query: 'WITH o"
                    + " AS (SELECT * FROM orders) SELECT *, id * 2 AS twice FROM o' } }"));

    floe.rows("CALL floe.run");

    assertThat(scene.events("*")).containsExactly("1|0.30000000000000004|2");
    assertThat(ContractTest.errors(floe)).containsExactly("1 not_null:id cast_error:id");
  }

  @Test
  void everyEntityIsTriedUnderOneRunId() throws Exception {
    for (String table : List.of("aborts", "unplanned", "events")) {
      scene.clickHouse("CREATE TABLE $db." + table + " (id Int64) ENGINE = MergeTree ORDER BY id");
    }
    Client floe =
        inline(
            entity("aborts", "SELECT NULL::int AS id", "abort")
                + entity("unplanned", "SELECT id FROM nowhere", "abort")
                + entity("events", "SELECT 1 AS id", "abort"));

    assertThat(floe.error(3006, "CALL floe.run() SETTINGS floe.run_id = 'night.1'"))
        .contains("2 of 3 entities", "aborts aborted, unplanned failed", "nowhere");

    assertThat(scene.events("*")).containsExactly("1");
    assertThat(floe.rows("SELECT run_id, entity, status FROM floe.runs"))
        .containsExactly(
            "night.1|aborts|aborted", "night.1|unplanned|failed", "night.1|events|success");
    assertThat(scene.json("report/run_night.1/run.summary.json").at("/run/exit_code").asInt())
        .isOne();
    assertThat(scene.json("report/run_night.1/unplanned/run.json").at("/files/0/status").asText())
        .isEqualTo("failed");
    assertThat(floe.error(4010, "CALL floe.run('events') SETTINGS floe.run_id = 'night.1'"))
        .contains("already on record");
    floe.connection().setReadOnly(true);
    floe.refuses(2006, "CALL floe.run('events')");
    floe.refuses(2006, "CALL floe.purge(CURRENT_TIMESTAMP)");
  }

  @Test
  void anotherConnectionSeesARunningLoadsCountsGrow() throws Exception {
    scene.createEvents("id Int64");
    Client floe =
        inline(
            entity(
                "events",
                "SELECT nullif(g % 2, 0) AS id FROM (SELECT generate_series(1, 9000000000) AS g) s",
                "reject"));
    Client watcher = scene.connect();
    // A query that opened other runs would fail on this one.
    Files.writeString(
        Files.createDirectories(scene.folder().resolve("report/run_damaged/events"))
            .resolve("record.json"),
        "{");
    SortedSet<Long> rejected = new TreeSet<>();

    try (Statement load = floe.connection().createStatement()) {
      FutureTask<SQLException> loading =
          new FutureTask<>(
              () ->
                  Client.refusal(
                      5001, () -> load.execute("CALL floe.run() SETTINGS floe.run_id = night")));
      new Thread(loading).start();
      await(
          () -> {
            watcher
                .rows(
                    "SELECT rejected_total FROM floe.runs WHERE run_id = 'night' AND status = 'running'"
                        + " AND rejected_total > 0 AND accepted_total = rejected_total AND rows_total = 2 * rejected_total")
                .forEach(count -> rejected.add(Long.valueOf(count)));
            return rejected.size() > 1 || loading.isDone();
          });
      load.cancel();
      loading.get();
    }

    assertThat(rejected).hasSize(2);
    assertThat(
            Long.valueOf(
                watcher.row("SELECT rejected_total FROM floe.runs WHERE run_id = 'night'")))
        .isGreaterThanOrEqualTo(rejected.last());
  }

  @Test
  void aQueryOfPostgresSeesTheConnectionsSchemaAndNeedsDistinctNames() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id");
    String entity =
        Scene.entity("", "source: { odbc: { connection: pg, query: 'SELECT %s FROM orders' } }");

    assertThat(scene.connect(entity.formatted("id")).rows("SELECT * FROM src.events"))
        .containsExactly("1");
    assertThat(scene.connect(entity.formatted("id, id")).error(2004, "SELECT * FROM src.events"))
        .contains("id, id", "AS");
  }

  @Test
  void aComputedColumnOfSqliteIsANumberIfItsValuesAre() throws Exception {
    scene.sqlite(
        "CREATE TABLE t (q INTEGER, p REAL); INSERT INTO t VALUES (4, 1.5), (4, 2.5), (NULL, 12345678.5);");
    scene.createEvents("total Nullable(Int32), p String");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "source: { odbc: { connection: lite, query: 'SELECT q * p AS total, p, q || 0 AS code FROM t' } }"));

    floe.rows("CALL floe.run()");

    assertThat(scene.events("*")).containsExactly("6|1.5", "10|2.5", "\\N|12345678.5");
    assertThat(floe.row("SELECT max(total), max(code) FROM src.events")).isEqualTo("10|40");
  }

  @Test
  void oneLoadKeyCannotServeTwoEntitiesOfATable() throws Exception {
    String entity = entity("events", "SELECT 1 AS id", "abort");

    assertThat(
            inline(entity + entity.replace("name: events", "name: more"))
                .error(1005, "CALL floe.run() SETTINGS floe.load_key = k"))
        .contains("events and more");
  }

  @Test
  void anInsertThatFindsItsSourceDownIsOnRecord() throws Exception {
    scene.createEvents("id Int64, email String");
    scene.properties.put("DB_PASSWORD", "mistyped");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));

    assertThat(floe.error(3004, "INSERT INTO ch.events SELECT * FROM pg.orders"))
        .contains("untouched");

    assertThat(floe.rows("SELECT entity, status, write_mode FROM floe.runs"))
        .containsExactly("events|failed|append");
  }
}
