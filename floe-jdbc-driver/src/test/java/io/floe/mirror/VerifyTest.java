package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class VerifyTest extends SyncTest {
  @Test
  @Tag(Servers.ANY_RELEASE)
  void findsEachKindOfDifferenceAndIsNoRun() throws Exception {
    scene.postgres(
        ORDERS
            + "INSERT INTO orders VALUES (6, 6, ''), (7, 7, 'a'); CREATE TABLE log (a text, b text); INSERT INTO log VALUES ('x', 'y'), ('x', 'y'), ('ab', 'c');");
    Client floe = mirror("");
    run(floe);
    scene.postgres(
        """
        INSERT INTO orders (id) VALUES (11); DELETE FROM orders WHERE id IN (1, 2); UPDATE orders SET email = NULL WHERE id = 6;
        UPDATE orders SET at = at + interval '1 microsecond' WHERE id = 4; UPDATE orders SET email = email || ' ' WHERE id = 5;
        UPDATE log SET a = 'a', b = 'bc' WHERE a = 'ab'; INSERT INTO log VALUES ('x', 'y');
        """);
    scene.clickHouse("INSERT INTO $db.orders SELECT * FROM $db.orders WHERE id = 7");

    assertThat(floe.rows("CALL floe.verify()"))
        .containsExactly("erp.log|false|4|0|2|1|0", "erp.orders|false|6|0|1|3|3");

    assertThat(floe.rows("SELECT count(DISTINCT run_id) FROM floe.runs")).containsExactly("1");
    assertThat(scene.clickHouseTables()).containsExactly("log", "orders");
    assertThat(scene.folder().resolve("report/live")).isEmptyDirectory();
  }

  @Test
  @Tag(Servers.ANY_RELEASE)
  void judgesNoLimitAndCountsARejectedKeyOnlyAsRejected() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id int, v int, seen int); INSERT INTO orders VALUES (1, 1, 0), (2, -1, 0), (3, 3, 0), (3, 4, 0), (NULL, 5, 0), (4, 200, 0);");
    scene.clickHouseScript(
        """
        CREATE TABLE $db.events (id Int32, v Int32, seen Int32, own DateTime DEFAULT now(), CONSTRAINT c CHECK v < 100) ENGINE = ReplacingMergeTree ORDER BY id;
        SYSTEM STOP MERGES $db.events;
        INSERT INTO $db.events (id, v, seen) VALUES (1, 0, 9), (2, 2, 9), (3, 3, 9);
        INSERT INTO $db.events (id, v, seen) VALUES (1, 1, 9);
        """);
    Client floe =
        scene.connect(
            """
        entities:
          - name: events
            source: { odbc: { connection: pg, query: SELECT * FROM orders } }
            sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: events }, merge: { ignore_columns: [seen] } } }
            policy: { severity: abort, max_rejected_rows: 0 }
            schema: { primary_key: [id], columns: [{ name: id, type: int32 }, { name: seen, type: int32 }], checks: [{ name: positive, expression: v > 0 }] }
        """);

    assertThat(floe.rows("CALL floe.verify('events') SETTINGS floe.batch_rows = 2"))
        .containsExactly("events|true|6|4|0|0|0");
  }

  @Test
  @Tag(Servers.ANY_RELEASE)
  void aColumnThatTheTargetLacksDiffersAndAMaskedOneAgrees() throws Exception {
    scene.postgres(ORDERS);
    Client floe = mirrorOrders(EMAIL_HASHED);
    run(floe);
    scene.postgres(
        "ALTER TABLE orders ALTER id TYPE bigint, ADD tier text; UPDATE orders SET tier = 'gold' WHERE id = 1;");

    assertThat(floe.rows("CALL floe.verify()")).containsExactly("erp.orders|false|5|0|0|0|1");
    scene.postgres("ALTER TABLE orders ALTER amount TYPE text");
    assertThat(floe.error(4013, "CALL floe.verify()")).contains("erp.orders", "amount");
  }

  @Test
  void comparesValuesOfEveryShape() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT '{1,2}'::int[] AS a, '{\"b\": 1, \"a\": [2]}'::json AS j, 7 AS v, 'NaN'::float8 AS f, 'x'::text AS s");
    scene.clickHouse(
        "CREATE TABLE $db.events (a Array(Int32), j JSON, v Variant(Int32, String), f Float64, s LowCardinality(String)) ENGINE = MergeTree ORDER BY s");
    Client floe = entity("", "", "");
    run(floe);
    assertAgrees(floe);

    scene.postgres("UPDATE orders SET j = '{\"b\": 1, \"a\": [3]}'");

    assertThat(floe.rows("CALL floe.verify()")).containsExactly("events|false|1|0|1|1|0");
  }

  @Test
  void takesNoMemoryForKeys() throws Exception {
    scene.postgres(
        "CREATE TABLE t (k text PRIMARY KEY); INSERT INTO t SELECT repeat(md5(g::text), 8) FROM generate_series(1, 40000) g;");
    Client floe = mirror("");
    floe.refuses(5003, "CALL floe.run() SETTINGS floe.memory_limit = '8MiB'");
    run(floe);

    assertThat(floe.rows("CALL floe.verify() SETTINGS floe.memory_limit = '8MiB'"))
        .containsExactly("erp.t|true|40000|0|0|0|0");
  }
}
