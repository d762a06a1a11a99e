package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest extends SyncTest {
  private static final String OUTSTANDING =
      "SELECT JSON_VALUE(row_data, '$.id') || ':' || JSON_VALUE(row_data, '$.amount') FROM floe.outstanding ORDER BY 1";

  @Test
  void aRowThatIsMendedAtTheSourceGetsInWithTheNextRun() throws Exception {
    scene.postgres(ORDERS + "UPDATE orders SET email = NULL WHERE id IN (1, 2, 3)");
    run(mirrorOrders(INCREMENTAL, EMAIL_REQUIRED, EMAIL_HASHED));
    Client floe =
        mirrorOrders(INCREMENTAL, EMAIL_REQUIRED, EMAIL_HASHED, "policy: { max_rejected_rows: 0 }");
    scene.postgres(
        "UPDATE orders SET email = 'mended' WHERE id = 1; UPDATE orders SET amount = 20 WHERE id = 2; DELETE FROM orders WHERE id = 3;");

    floe.rows("CALL floe.run() SETTINGS floe.dry_run = true");
    assertThat(floe.rows(OUTSTANDING)).containsExactly("1:1.00", "2:2.00", "3:3.00");
    run(floe);

    assertThat(lastRun(floe, "rows_total, rejected_total")).containsExactly("3|1");
    assertThat(target("id, length(email)", "orders")).containsExactly("1|64", "4|64", "5|64");
    floe.update("CALL floe.purge(TIMESTAMP '2999-01-01 00:00:00')");
    assertThat(floe.rows("SELECT * FROM floe.rejected")).isEmpty();
    assertThat(floe.rows(OUTSTANDING)).containsExactly("2:20.00");
  }

  @Test
  void aReplayLeavesTheNextRunsStartAlone() throws Exception {
    scene.postgres(
        ORDERS + "UPDATE orders SET email = NULL WHERE id = 1; CREATE TABLE log (a int);");
    Client floe = mirrorOrders(INCREMENTAL, EMAIL_REQUIRED);
    run(floe);
    scene.postgres(
        "UPDATE orders SET amount = 20, at = '2024-06-01' WHERE id = 2; UPDATE orders SET email = 'mended', at = '2024-07-01' WHERE id = 1; DELETE FROM orders WHERE id = 3;");

    floe.rows("CALL floe.replay('erp')");
    assertThat(lastRun(floe, "entity, rows_total, accepted_total"))
        .containsExactly("erp.orders|1|1");
    assertThat(target("sum(amount)", "orders")).containsExactly("15");
    floe.rows("CALL floe.replay()");
    assertThat(lastRun(floe, "rows_total")).containsExactly("0");
    run(floe);

    assertAgrees(floe);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      text          | 'é''?'                                 | 'É''?'                                 | true
      numeric(30,2) | 1.5                                    | 15                                     | true
      date          | '2024-02-29'                           | '2024-03-01'                           | true
      bytea         | '\\\\xff00'                            | '\\\\xfe00'                            | false
      timestamptz   | '2024-01-01 00:00:00.000001Z'          | '2024-01-01Z'                          | false
      uuid          | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | 'b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | false
      """)
  void anyKeyIsFoundAgain(String type, String bad, String good, boolean isAskedFor)
      throws Exception {
    // The view fails if it is asked for the good row's value.
    scene.postgres(
        """
        CREATE TABLE t (k %s PRIMARY KEY, email text); INSERT INTO t VALUES (%s, NULL), (%s, 'good');
        CREATE VIEW orders AS SELECT k, email, 1 / length(email) AS n FROM t;
        """
            .formatted(type, bad, good));
    Client floe =
        mirror(
            "connection: pg, views: true, include: orders",
            "connection: ch",
            "tables: { orders: { sink: { write_mode: overwrite }, schema: { primary_key: [k], columns: [{ name: email, nullable: false }] } } }");
    run(floe);
    scene.postgres(
        "UPDATE t SET email = CASE WHEN email IS NULL THEN 'mended' ELSE '%s' END"
            .formatted(isAskedFor ? "" : "other"));

    floe.rows("CALL floe.replay('erp.orders')");

    assertThat(target("email", "orders")).containsExactly("good", "mended");
    assertThat(floe.rows("SELECT * FROM floe.outstanding")).isEmpty();
  }

  @Test
  void aKeyIsOutstandingUntilAPublishedLoadAcceptsIt() throws Exception {
    scene.createEvents("id Int64, email String, amount Int32");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));

    floe.update(
        "INSERT INTO ch.events VALUES (1, NULL, 1), (1, NULL, 2), (2, NULL, 3), (NULL, 'no key', 4), ('x', 'bad key', 5)");
    floe.refuses(
        4001,
        "INSERT INTO ch.events VALUES (2, 'aborted', 6), (3, NULL, 7) SETTINGS floe.severity = 'abort'");
    assertThat(floe.rows(OUTSTANDING)).containsExactly("1:2", "2:3", "3:7");
    floe.update(
        "INSERT INTO ch.events SELECT JSON_VALUE(row_data, '$.id'), 'mended', 8 FROM floe.outstanding WHERE row_data LIKE '%\"id\":\"1\"%'");

    assertThat(floe.rows(OUTSTANDING)).containsExactly("2:3", "3:7");
  }

  @Test
  void aRunThatDoesNotReplayStillFindsAKeyGone() throws Exception {
    scene.postgres(ORDERS + "UPDATE orders SET email = NULL WHERE id IN (1, 2)");
    Client floe = mirrorOrders(INCREMENTAL, EMAIL_REQUIRED, "policy: { replay: false }");
    run(floe);
    scene.postgres(
        "UPDATE orders SET email = 'mended' WHERE id = 1; DELETE FROM orders WHERE id = 2;");

    run(floe);

    assertThat(floe.rows(OUTSTANDING)).containsExactly("1:1.00");
    assertThat(target("id", "orders")).containsExactly("3", "4", "5");
  }

  @Test
  void moreKeysThanASourceIsAskedForArePickedFromAllItsRows() throws Exception {
    scene.postgres(
        ORDERS
            + "INSERT INTO orders (id, at) SELECT g, '2020-01-01' FROM generate_series(6, 10100) g");
    Client floe = mirrorOrders(INCREMENTAL, EMAIL_REQUIRED);
    run(floe);
    scene.postgres("UPDATE orders SET email = 'mended' WHERE id > 6");

    run(floe);

    assertThat(lastRun(floe, "rows_total, rejected_total")).containsExactly("10096|1");
    assertThat(floe.rows("SELECT count(*) FROM floe.outstanding")).containsExactly("1");
  }

  @Test
  void aReplayLeavesNoOldVersionInAReplacingTable() throws Exception {
    scene.postgres(ORDERS);
    Client floe =
        mirrorOrders(
            EMAIL_REQUIRED,
            "sink: { accepted: { clickhouse: { create: { engine: ReplacingMergeTree } } } }");
    run(floe);
    scene.postgres("UPDATE orders SET email = NULL WHERE id = 1");
    run(floe);
    scene.postgres(
        "UPDATE orders SET email = 'mended' WHERE id = 1; DELETE FROM orders WHERE id = 2;");

    floe.rows("CALL floe.replay()");

    assertThat(target("count(), countIf(email = 'mended')", "orders")).containsExactly("5|1");
  }

  @Test
  void anEntityWithNoKeyCannotBeReplayed() throws Exception {
    scene.postgres(ORDERS + "CREATE TABLE log (a int);");
    assertThat(mirror("").error(2004, "CALL floe.replay('erp.log')")).contains("no primary key");
    assertThat(entity("create: true", "", "").error(2004, "CALL floe.replay('events')"))
        .contains("no primary key");
  }
}
