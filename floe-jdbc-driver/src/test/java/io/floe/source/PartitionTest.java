package io.floe.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.OtherClient;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import io.floe.testing.SourceDatabase;
import io.floe.testing.Sources;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A partitioned read gives every row once. */
class PartitionTest extends SceneTest {
  /** The connection {@code split}, over a source. */
  private Client connect(String source, String partitions, String entities) throws Exception {
    return scene.connect(
        "  split: { "
            + scene.block(source, "partitions: { " + partitions + " }")
            + " }\n"
            + entities);
  }

  @ParameterizedTest
  @Sources({
    "pg",
    "maria",
    "mysql",
    "lite",
    "generic_pg",
    "jdbc_pg",
    "jdbc_maria",
    "jdbc_mysql",
    "jdbc_generic_maria",
    "jdbc_generic_mysql",
    "jdbc_lite",
    "isolated_pg"
  })
  void everyRowIsReadOnceWhateverItsValue(String source) throws Exception {
    String odd =
        source.endsWith("lite")
            ? "'abc', 'soon', 17"
            : source.endsWith("pg")
                ? "9223372036854775807, 'infinity', '-infinity'"
                : "9223372036854775807, '0000-00-00', '0000-00-00'";
    String rows =
        IntStream.range(0, 60)
            .mapToObj(
                id ->
                    "(%s, %s, '%s', '%s')"
                        .formatted(
                            id,
                            id * 7 - 99,
                            LocalDate.of(2024, 1, 1).plusDays(id * 3L),
                            LocalDate.of(2024, 1, 1).plusDays(id) + " 12:00:00.000001"))
            .collect(joining(", "));
    scene.source(
        source,
        "CREATE TABLE n (id integer, n bigint, d date, t %s(6)); INSERT INTO n VALUES %s, (60, NULL, NULL, NULL), (61, %s), (62, -5, '9999-12-31', '1753-01-01'); CREATE VIEW d AS SELECT * FROM n; CREATE VIEW t AS SELECT * FROM n"
            .formatted(
                SourceDatabase.isMySqlOrMariaDb(source) ? "datetime" : "timestamp", rows, odd));
    Client floe =
        connect(
            source,
            "N: { column: N, count: 4 }, d: { column: d, count: 3 }, t: { column: t, count: 5 }",
            "");

    for (String table : List.of("n", "d", "t")) {
      List<String> ids =
          floe.rows("SELECT id FROM split." + table + " SETTINGS floe.batch_rows = 2");

      assertThat(ids)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 63).mapToObj(String::valueOf).toList());
      // The third row is the second range's first.
      assertThat(Integer.parseInt(ids.get(2))).as(table).isBetween(table.equals("n") ? 14 : 11, 21);
      assertThat(floe.rows("SELECT id FROM split." + table + " SETTINGS floe.batch_rows = 2"))
          .isEqualTo(ids);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void postgresReadersShareOneSnapshot(String source) throws Exception {
    // Rows move between the ranges all the while, and each reader notes the snapshot that it sees.
    scene.source(
        source,
        """
        CREATE TABLE stock AS SELECT g AS id, g AS place FROM generate_series(1, 4000) g;
        CREATE VIEW orders AS SELECT *, pg_backend_pid() AS reader, pg_current_snapshot()::text AS snapshot FROM stock
        """);
    scene.createEvents("id Int32, place Int32, reader Int32, snapshot String");
    Client floe = connect(source, "orders: { column: place, count: 4 }", "");
    AtomicBoolean loading = new AtomicBoolean(true);
    FutureTask<Boolean> mover =
        new FutureTask<>(
            () -> {
              try (Connection postgres =
                      DriverManager.getConnection(
                          Servers.postgres().jdbcUrl("postgres"),
                          "etl",
                          Servers.postgres().password());
                  Statement update = postgres.createStatement()) {
                while (loading.get()) {
                  update.execute(
                      "UPDATE "
                          + scene.name
                          + ".stock SET place = (place + 1777) % 9000 WHERE id % 40 = 0");
                }
                return true;
              }
            });
    new Thread(mover).start();

    try {
      await(() -> !scene.postgres("SELECT place FROM stock WHERE id = 40").equals("40"));
      floe.update("INSERT INTO ch.events SELECT * FROM split.orders");
    } finally {
      loading.set(false);
    }

    assertThat(mover.get()).isTrue();
    assertThat(scene.events("count(), uniqExact(id), uniqExact(reader) > 1, uniqExact(snapshot)"))
        .containsExactly("4000|4000|1|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc_pg"})
  void aReloadThatComesBetweenTheBoundsAndTheReadersIsWaitedFor(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE stock AS SELECT generate_series(1, 4) AS id; CREATE VIEW orders AS SELECT * FROM stock WHERE pg_advisory_xact_lock_shared(1) IS NOT NULL");
    Client floe = connect(source, "orders: { column: id, count: 2 }", "");
    try (OtherClient gate = new OtherClient(scene);
        OtherClient reload = new OtherClient(scene)) {
      gate.run("SELECT pg_advisory_xact_lock(1)");
      Future<List<String>> read = gate.blocks(() -> floe.rows("SELECT * FROM split.orders"));
      Future<Boolean> reloaded =
          reload.waitsIn("TRUNCATE stock; INSERT INTO stock VALUES (1), (9)");
      gate.run("COMMIT");
      reloaded.get();
      reload.awaitBlocking();
      reload.run("COMMIT");

      assertThat(read.get()).containsExactly("1", "9");
    }
  }

  @Test
  void readersThatQueueBehindAStatementWhichWaitsForTheLoadGiveUp() throws Exception {
    // The function runs while the snapshot's query is planned.
    scene.postgres(
"""
CREATE TABLE stock AS SELECT generate_series(1, 4) AS id;
CREATE FUNCTION pause() RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS
  'BEGIN PERFORM pg_advisory_xact_lock_shared(1) WHERE current_query() ~ ''export_snapshot''; RETURN true; END';
CREATE VIEW orders AS SELECT * FROM stock WHERE pause()
""");
    Client floe = connect("pg", "orders: { column: id, count: 2 }", "");
    try (OtherClient gate = new OtherClient(scene);
        OtherClient migration = new OtherClient(scene)) {
      gate.run("SELECT pg_advisory_xact_lock(1)");
      Future<String> error = gate.blocks(() -> floe.error(3006, "SELECT * FROM split.orders"));
      Future<Boolean> altered = migration.waitsIn("ALTER TABLE stock ADD note text");
      gate.run("COMMIT");

      assertThat(error.get()).contains("lock timeout");
      altered.get();
    }
  }

  @Test
  void theOrderDoesNotDependOnWhereAnotherScanStopped() throws Exception {
    // Scans are shared on a table of more than a quarter of the server's buffers.
    scene.postgres(
        "CREATE TABLE orders WITH (fillfactor = 10) AS SELECT generate_series(1, 110000) AS id; SELECT * FROM orders OFFSET 30000 LIMIT 1");

    assertThat(
            connect("pg", "orders: { column: id, count: 2 }", "")
                .rows("SELECT * FROM split.orders WHERE id IN (1, 50000, 60000, 100000)"))
        .containsExactly("1", "50000", "60000", "100000");
  }

  @Test
  void cutsThatAYearTakesForOtherNumbersDoubleNoRow() throws Exception {
    scene.source(
        "jdbc_maria",
        "CREATE TABLE orders (y year); INSERT INTO orders VALUES (0), (1950), (2024)");

    assertThat(
            connect("jdbc_maria", "orders: { column: y, count: 32 }", "")
                .rows("SELECT * FROM split.orders"))
        .containsExactlyInAnyOrder("0", "1950", "2024");
  }

  @Test
  void onlyAPlainReadIsSplit() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, g % 3 AS kind FROM generate_series(1, 100) g; CREATE TABLE none (id int); CREATE TABLE one AS SELECT 5 AS id");
    Client floe =
        connect(
            "pg",
            "orders: { column: id, count: 64 }, %s.none: { column: id, count: 2 }, one: { column: id, count: 8 }"
                .formatted(scene.name),
            "");

    assertThat(floe.plan("SELECT kind FROM split.orders WHERE kind = 1"))
        .contains("partitions=[64 by id]");
    assertThat(floe.plan("SELECT * FROM split.none")).contains("partitions=[2 by id]");
    for (String rest : List.of("ORDER BY id", "LIMIT 3", "GROUP BY id, kind")) {
      assertThat(floe.plan("SELECT * FROM split.orders " + rest)).doesNotContain("partitions");
    }
    assertThat(floe.rows("SELECT id FROM split.orders WHERE kind = 1 AND id > 90"))
        .containsExactlyInAnyOrder("91", "94", "97", "100");
    assertThat(floe.rows("SELECT * FROM split.none")).isEmpty();
    assertThat(floe.rows("SELECT * FROM split.one")).containsExactly("5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_generic_pg"})
  void anEntitysQueryIsSplit(String source) throws Exception {
    scene.source(source, "CREATE TABLE orders AS SELECT generate_series(1, 3000) AS id");
    scene.createEvents("id Int32, reader Int32");
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: append",
                "source: { %s: { connection: %s, query: 'SELECT id, CAST(extract(microseconds FROM now()) AS integer) AS reader FROM %s.orders;', partition: { column: id, count: 3 } } }"
                    .formatted(source.equals("pg") ? "odbc" : "jdbc", source, scene.name)));

    floe.rows("CALL floe.run()");

    assertThat(scene.events("count(), uniqExact(id), uniqExact(reader) > 1"))
        .containsExactly("3000|3000|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void aReaderThatFailsOrIsLeftStopsTheOthers(String source) throws Exception {
    scene.source(
        source,
        """
        CREATE TABLE seeds AS SELECT unnest(ARRAY[1, 1, 2, 3]) AS id;
        CREATE FUNCTION size(id int) RETURNS bigint IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN 900000000000 / (3 - id); END';
        CREATE VIEW orders AS SELECT id, (SELECT max(g) FROM (SELECT generate_series(1, CASE id WHEN 1 THEN 1 ELSE size(id) END) AS g) n) AS v FROM seeds
        """);
    scene.createEvents("id Int32, v Int64");
    Client floe = connect(source, "orders: { column: id, count: 3 }", "");
    Callable<Boolean> idle =
        () ->
            scene
                .postgres(
                    "SELECT count(*) FROM pg_stat_activity WHERE state <> 'idle' AND pid <> pg_backend_pid() AND query ~ '"
                        + scene.name
                        + "|snapshot'")
                .equals("0");

    assertThat(floe.error(3006, "INSERT INTO ch.events SELECT * FROM split.orders"))
        .contains("division by zero", "untouched");
    await(idle);
    assertThat(floe.row("SELECT v FROM split.orders WHERE id < 3 AND mod(v, 2) = 1 LIMIT 1"))
        .isEqualTo("1");
    await(idle);
  }

  @Test
  void mistakesAreNamed() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id int, note text); CREATE TABLE notes (note text); CREATE TABLE plain (id int)");
    scene.createEvents("id Int32");
    Client floe =
        connect(
            "pg",
            "orders: { column: idd, count: 2 }, notes: { column: note, count: 2 }, ordrs: { column: id, count: 2 }",
            "");

    assertThat(floe.error(1003, "SELECT * FROM split.orders"))
        .contains("idd", "split.orders", "id?");
    assertThat(floe.error(1003, "SELECT * FROM split.notes"))
        .contains("note", "TEXT", "integer column");
    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM split.plain").warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9013", "ordrs");
    assertThat(
            Client.refusal(1003, () -> connect("pg", "orders: { column: id, count: 65 }", ""))
                .getMessage())
        .contains("partitions.orders.count", "1 to 64");
  }
}
