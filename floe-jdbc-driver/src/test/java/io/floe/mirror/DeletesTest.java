package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Servers;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Servers.ANY_RELEASE)
class DeletesTest extends SyncTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      merge_scd1 | delete | 1                         | true  | true
      merge_scd1 | delete | 1                         | false | ReplacingMergeTree
      merge_scd1 | mark   | __floe_deleted_at IS NULL | true  | true
      merge_scd1 | mark   | __floe_deleted_at IS NULL | false | MergeTree
      merge_scd2 | delete | __floe_is_current         | true  | MergeTree
      merge_scd2 | mark   | __floe_is_current         | false | true
      """)
  void aMissingKeyGoesAndARejectedOneStays(
      String mode, String action, String current, boolean incremental, String engine)
      throws Exception {
    scene.postgres(ORDERS);
    String create =
        engine.equals("true") ? engine : "{ engine: " + engine + ", partition_by: 'id % 3' }";
    Client floe =
        mirrorOrders(
            "sink: { write_mode: %s, accepted: { clickhouse: { create: %s }, merge: { on_missing: %s } } }"
                .formatted(mode, create, action),
            EMAIL_REQUIRED,
            incremental ? INCREMENTAL : "");
    run(floe);
    scene.postgres(
        "DELETE FROM orders WHERE id IN (1, 3); UPDATE orders SET email = NULL, amount = 0, at = '2025-01-01' WHERE id = 2;");

    run(floe);

    assertThat(target("id, amount", "orders WHERE " + current))
        .containsExactly("2|2", "4|4", "5|5");
    assertThat(target("count()", "orders")).containsExactly(current.equals("1") ? "3" : "5");
    assertThat(report(floe, "erp.orders").at("/accepted_output/deleted_count").asInt())
        .isEqualTo(2);
    assertThat(floe.rows("CALL floe.verify()")).containsExactly("erp.orders|true|3|1|0|0|0");

    scene.postgres("INSERT INTO orders VALUES (1, 10, 'back'); DELETE FROM orders WHERE id > 1;");
    run(floe);
    assertThat(target("id, amount", "orders WHERE " + current)).containsExactly("1|10");
  }

  @Test
  void aMarkStaysAsItIsUntilItsKeyReturnsHoweverOldItsRow() throws Exception {
    scene.postgres(ORDERS);
    run(mirrorOrders(INCREMENTAL));
    Client floe = mirrorOrders(INCREMENTAL, "sink: { accepted: { merge: { on_missing: mark } } }");
    scene.postgres("DELETE FROM orders WHERE id = 1;");
    run(floe);
    List<String> marked =
        target("id, __floe_deleted_at", "orders WHERE __floe_deleted_at > '2020-01-01'");
    run(floe);
    assertThat(target("id, __floe_deleted_at", "orders WHERE __floe_deleted_at IS NOT NULL"))
        .hasSize(1)
        .isEqualTo(marked);

    scene.postgres("INSERT INTO orders VALUES (1, 1, 'u1@x.org', '2024-01-02')");
    run(floe);

    assertAgrees(floe);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", INCREMENTAL})
  void tooManyMissingKeysAbortTheRunAndItsDryRun(String keys) throws Exception {
    scene.postgres(ORDERS + "INSERT INTO orders (id) SELECT generate_series(6, 400)");
    Client floe = mirrorOrders(keys);
    run(floe);
    scene.postgres(
        "DELETE FROM orders WHERE id > 199; INSERT INTO orders (id) SELECT generate_series(1000, 2000);");

    assertThat(floe.error(4001, "CALL floe.run() SETTINGS floe.dry_run = true"))
        .contains("201 of the target's 400 rows", "max_deleted_ratio");
    assertThat(floe.error(4001, "CALL floe.run()")).contains("201 of the target's 400 rows");
    assertThat(target("count()", "orders")).containsExactly("400");

    scene.postgres("INSERT INTO orders (id) VALUES (200)");
    run(floe);
    scene.postgres("TRUNCATE orders");
    run(mirrorOrders("policy: { max_deleted_ratio: 1 }", keys));
    assertThat(target("count()", "orders")).containsExactly("0");
  }

  @Test
  void keysAreTrimmedAndCastAsRowsAre() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (code char(6), day text, at int, PRIMARY KEY (code, day)); INSERT INTO orders VALUES ('a', '31/01/2024', 1), ('A', '31/01/2024', 2), ('b', '01/02/2024', 3);");
    Client floe =
        mirrorOrders(
            INCREMENTAL,
            "schema: { columns: [{ name: code, trim: true }, { name: day, type: date, format: dd/MM/yyyy }] }");
    run(floe);
    scene.postgres("DELETE FROM orders WHERE at = 2");

    run(floe);

    assertThat(target("*", "orders")).containsExactly("a|2024-01-31|1", "b|2024-02-01|3");
  }

  @Test
  void aFullReadWithNoRejectsWritesItsRowsOnce() throws Exception {
    scene.postgres(ORDERS);
    FaultProxy proxy = scene.proxy();
    Client floe = mirror("");
    run(floe);
    proxy.follow((index, request) -> Fault.NONE);

    run(floe);

    assertThat(proxy.requests()).filteredOn(request -> request.contains("INSERT INTO")).hasSize(1);
  }

  @Test
  void aVariableIsNoMoreAllowedBehindAView() throws Exception {
    scene.postgres(ORDERS);
    scene.properties.put("LEAST", "3");
    Client floe =
        scene.connect(
            """
     entities:
       - { name: some, source: { odbc: { connection: pg, query: "SELECT id FROM orders WHERE id > ${LEAST}" } }, sink: { accepted: { clickhouse: { connection: ch, table: other } } } }
       - name: events
         source: { sql: { query: 'SELECT * FROM src."some"' } }
         sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: events, create: true }, merge: { on_missing: delete } } }
         schema: { primary_key: [id], columns: [{ name: id, type: int32 }] }
     """);

    assertThat(floe.error(1003, "CALL floe.run('events')")).contains("variable");
  }

  @Test
  void aSecondNameForTheTargetIsNoWayToShareIt() throws Exception {
    scene.postgres(ORDERS);
    scene.createEvents("id Int32");
    Client floe =
        scene.connect(
            """
        entities:
          - name: events
            source: { odbc: { connection: pg, query: SELECT id FROM orders } }
            sink: { write_mode: merge_scd1, accepted: { clickhouse: { connection: ch, table: events }, merge: { on_missing: delete } } }
            schema: { primary_key: [id], columns: [{ name: id, type: int32 }] }
          - { name: other, sink: { accepted: { clickhouse: { connection: ch, database: %s, table: EVENTS } } } }
        """
                .formatted(scene.name));

    assertThat(floe.error(4009, "CALL floe.run()")).contains("entity other", "on_missing");
  }
}
