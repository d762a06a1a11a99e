package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.floe.testing.Client;
import io.floe.testing.Sources;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class CreatedTableTest extends SyncTest {
  @Test
  void ordinaryValuesOfPostgresPassUnchanged() throws Exception {
    scene.postgres(
        """
        CREATE TABLE t (k bytea PRIMARY KEY, born date, until date, at timestamp, n numeric, huge numeric(90), u uuid, f real, b boolean NOT NULL, j jsonb, a int[], tod time);
        INSERT INTO t VALUES ('\\xff00', '1970-01-02', '2024-01-01', '0001-01-01', 1 / 3.0, 1e80, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 0.1, true, '{"a": 1}', '{1,2}', '10:00'),
          ('\\xfe00', NULL, '9999-12-31', '9999-12-31 23:59:59.999999', 1e30, NULL, NULL, 'NaN', false, NULL, NULL, NULL);
        """);
    Client floe = mirror("");

    assertThat(run(floe)).isEmpty();

    assertThat(types("t"))
        .isEqualTo(
            "k String, born Nullable(Date32), until Nullable(DateTime64(0, 'UTC')), at Nullable(DateTime64(6, 'UTC')), n Nullable(Decimal(76, 30)),"
                + " huge Nullable(String), u Nullable(UUID), f Nullable(Float32), b Bool, j Nullable(String), a Nullable(String), tod Nullable(String)");
    assertThat(target("hex(k), until, at, n, f", "t"))
        .containsExactly(
            "FE00|9999-12-31 00:00:00|9999-12-31 23:59:59.999999|1000000000000000000000000000000|nan",
            "FF00|2024-01-01 00:00:00|0001-01-01 00:00:00.000000|0.33333333333333333333|0.1");
    assertThat(run(floe)).isEmpty();
    assertAgrees(floe);
  }

  @ParameterizedTest
  @Sources({"maria", "mysql"})
  void unsignedIntegersKeepTheirRange(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t (id bigint unsigned PRIMARY KEY, n int unsigned NOT NULL, e enum('a', 'b')); INSERT INTO t VALUES (18446744073709551615, 4294967295, 'b');");
    Client floe = mirror("connection: " + source, "connection: ch", "");
    run(floe);
    assertThat(types("t")).isEqualTo("id UInt64, n UInt32, e LowCardinality(Nullable(String))");

    scene.source(source, "ALTER TABLE t MODIFY n bigint; INSERT INTO t VALUES (1, -1, NULL);");
    run(floe);

    assertThat(target("id, n", "t")).containsExactly("18446744073709551615|4294967295", "1|-1");
    assertAgrees(floe);
  }

  @Test
  void aLateDateWidensItsColumnAndStaysItsDayInAnyZone() throws Exception {
    scene.postgres(
        "CREATE TABLE t (id int PRIMARY KEY, d date, open date); INSERT INTO t VALUES (1, '1900-01-01', NULL), (2, '2299-12-31', NULL);");
    Client floe =
        scene.connect(
            "mirrors: [{ name: erp, from: { connection: pg }, to: { connection: ch }, tables: { t: { sink: { accepted: { merge: { on_missing: keep } } }, schema: { columns: [{ name: open, out_of_range: set_null }] } } } }]",
            config ->
                config.replace(
                    "schema: " + scene.name, "time_zone: Asia/Tokyo, schema: " + scene.name));
    run(floe);
    scene.postgres("DELETE FROM t; INSERT INTO t VALUES (3, '9999-12-31', '9999-12-31');");

    assertThat(run(floe))
        .contains(
            "widens d from Nullable(Date32) to Nullable(DateTime64(0, 'UTC'))",
            "out_of_range(open)");

    assertThat(target("d, open", "t"))
        .containsExactly(
            "1900-01-01 00:00:00|\\N", "2299-12-31 00:00:00|\\N", "9999-12-31 00:00:00|\\N");
  }

  @Test
  void createTableAsLoadsANewTableOrLeavesNone() throws Exception {
    scene.postgres(ORDERS + "ALTER TABLE orders ADD u uuid");
    Client floe = scene.connect();

    assertThat(floe.plan("CREATE TABLE ch.events AS SELECT id FROM pg.orders"))
        .contains("creates it with id Int32");
    assertThat(
            floe.update(
                    "create table ch.events as (SELECT o.id, p.id AS later, o.amount, o.u, o.u || '!' AS text FROM pg.orders o LEFT JOIN pg.orders p ON p.id = o.id + 1);")
                .count())
        .isEqualTo(5);
    floe.update(
        "CREATE TABLE ch."
            + scene.name
            + ".\"Empty\" AS SELECT id, NULL AS nothing FROM pg.orders WHERE id < 0");

    assertThat(types("events"))
        .isEqualTo(
            "id Int32, later Nullable(Int32), amount Nullable(Decimal(6, 2)), u Nullable(UUID), text Nullable(String)");
    assertThat(floe.error(4014, "CREATE TABLE ch.EVENTS AS SELECT 1 AS n")).contains("exists");
    floe.refuses(2008, "CREATE TABLE ch.broken AS SELECT 1 / (id - 5) AS n FROM pg.orders");
    floe.refuses(2004, "CREATE TABLE ch.twice AS SELECT id, id FROM pg.orders");
    floe.refuses(2006, "CREATE TABLE pg.copy AS SELECT 1 AS n");
    floe.refuses(2005, "CREATE TABLE IF NOT EXISTS ch.t AS SELECT 1 AS n");
    floe.refuses(2005, "CREATE TABLE ch.t (n INT)");
    floe.update("CREATE TABLE ch.dry AS SELECT 1 AS n SETTINGS floe.dry_run = true");
    assertThat(scene.clickHouseTables()).containsExactly("Empty", "events");
  }

  @Test
  void aCopyOfAClickHouseTableKeepsItsTypes() throws Exception {
    String columns =
        "id UInt64, tags Array(String), s LowCardinality(Nullable(String)), m Map(String, UInt8), at DateTime('Asia/Tokyo')";
    scene.createEvents(columns);
    scene.clickHouse(
        "INSERT INTO $db.events VALUES (18446744073709551615, ['a'], NULL, {'k': 1}, '2024-01-01 09:00:00')");

    scene.connect().update("CREATE TABLE ch.copy AS SELECT * FROM ch.events");

    assertThat(types("copy")).isEqualTo(columns);
    assertThat(target("*", "copy")).isEqualTo(target("*", "events"));
  }

  @Test
  void anEntityCreatesATableThatFitsItsModeAndMasks() throws Exception {
    scene.postgres(ORDERS);
    Client floe =
        entity(
            "create: { partition_by: toYear(at), ttl: 'toDateTime(at) + INTERVAL 50 YEAR' }",
            "write_mode: merge_scd2",
            """
        schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: mail, source: email, type: string }, { name: amount, type: decimal }, { name: note, type: date }] },
              pii: { columns: [{ name: mail, strategy: hash }, { name: amount, strategy: drop }] }""");

    run(floe);
    scene.postgres("UPDATE orders SET email = 'new' WHERE id = 1");
    run(floe);

    assertThat(types("events"))
        .isEqualTo(
            "id Int64, mail Nullable(String), at DateTime64(6, 'UTC'), note Nullable(Date32), __floe_is_current Bool,"
                + " __floe_valid_from DateTime64(6, 'UTC'), __floe_valid_to Nullable(DateTime64(6, 'UTC'))");
    assertThat(target("count(), countIf(__floe_is_current)", "events")).containsExactly("6|5");
    assertThat(scene.clickHouse("SHOW CREATE $db.events"))
        .contains("PARTITION BY toYear(at)", "ORDER BY (id, __floe_valid_from)", "TTL ");
  }

  @Test
  void aFirstRunThatFailsLeavesNoTable() throws Exception {
    scene.postgres(ORDERS);

    entity("create: true", "", "schema: { checks: [{ name: small, expression: 'id < 5' }] }")
        .refuses(4001, "CALL floe.run()");
    entity("create: { order_by: nothing }", "", "").refuses(3007, "CALL floe.run()");
    assertThat(
            entity("create: { engine: ReplicatedMergeTree }", "", "")
                .error(4009, "CALL floe.run()"))
        .contains("cannot be created", "CREATE TABLE");
    entity("create: false", "", "").refuses(2003, "CALL floe.run()");

    assertThat(scene.clickHouseTables()).isEmpty();
  }

  @Test
  void anInsertCreatesItsEntitysTableAndAddsColumnsByName() throws Exception {
    Client floe =
        scene.connect(
            "entities: [{ name: events, sink: { accepted: { clickhouse: { connection: ch, table: events, create: { engine: ReplacingMergeTree, order_by: [id] } } } }, schema: { schema_evolution: { mode: add_columns } } }]");
    assertThat(floe.rows("CALL floe.diagnose()"))
        .contains(
            "entity events|true|It has no query, and the first INSERT creates its table.|null");

    floe.update("INSERT INTO ch.events (id, v) VALUES (1, 'a')");
    floe.update("INSERT INTO ch.events BY NAME SELECT 2 AS id, 'b' AS v, true AS flag");

    assertThat(target("*", "events")).containsExactly("1|a|\\N", "2|b|true");
  }

  @Test
  void twoFirstRunsAtOnceBothLoad() throws Exception {
    scene.postgres(ORDERS);
    List<Client> clients = List.of(mirror(""), mirror(""));

    clients.stream()
        .map(
            floe ->
                CompletableFuture.runAsync(
                    () -> assertThatCode(() -> run(floe)).doesNotThrowAnyException(),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(target("count()", "orders")).containsExactly("5");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void anEntityInTheDriversOwnSqlJoinsConnections() throws Exception {
    scene.postgres(ORDERS);
    scene.sqlite(
        "CREATE TABLE names (id integer, name text); INSERT INTO names VALUES (1, 'Ada'), (5, 'Eve');");
    Client floe =
        scene.connect(
            """
        entities:
          - name: events
            source: { format: sql, sql: { query: "SELECT o.id, n.name, o.at FROM pg.orders o JOIN lite.names n ON n.id = o.id;" } }
            sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: events, create: true }, merge: { on_missing: delete } } }
            schema: { primary_key: [id], columns: [{ name: id, type: int32 }] }
            incremental_mode: row
            watermark: { column: at }
          - { name: loop, source: { sql: { query: "SELECT * FROM src.loop" } }, sink: { accepted: { clickhouse: { connection: ch, table: a, create: true } } } }
          - { name: write, source: { sql: { query: "INSERT INTO ch.events SELECT 1" } }, sink: { accepted: { clickhouse: { connection: ch, table: b, create: true } } } }
        """);
    floe.rows("CALL floe.run('events')");
    scene.sqlite("DELETE FROM names WHERE id = 1;");
    floe.rows("CALL floe.run('events')");

    assertThat(target("id, name", "events")).containsExactly("5|Eve");
    assertThat(floe.rows("SELECT name FROM src.events WHERE id > 1")).containsExactly("Eve");
    assertThat(floe.error(2002, "CALL floe.run('loop')")).contains("reads itself");
    assertThat(floe.error(2001, "CALL floe.run('write')")).contains("not one SELECT");
  }
}
