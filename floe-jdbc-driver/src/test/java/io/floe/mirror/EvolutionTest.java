package io.floe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Servers.ANY_RELEASE)
class EvolutionTest extends SyncTest {
  private static final String KEYED =
      "schema: { primary_key: [id], columns: [{ name: id, type: int32 }], schema_evolution: { mode: %s } }";

  @Test
  void addsAndWidensAndThenReadsEverythingOnce() throws Exception {
    scene.postgres(
        ORDERS
            + "ALTER TABLE orders ALTER at TYPE timestamp(0), ADD f real NOT NULL DEFAULT 0.5, ADD u uuid;");
    Client floe = mirrorOrders(INCREMENTAL);
    run(floe);
    scene.postgres(
        """
        ALTER TABLE orders ALTER id TYPE bigint, ALTER amount TYPE numeric(7,4), ALTER at TYPE timestamp(3), ALTER f TYPE float8, ALTER f DROP NOT NULL, ALTER u TYPE text, ADD tier text NOT NULL DEFAULT 'gold';
        INSERT INTO orders VALUES (5000000000, 0.0001, NULL, '2024-02-01 00:00:00.001', NULL, 'no uuid');
        """);
    String before = types("orders");

    assertThat(warningsOf(floe, "CALL floe.run() SETTINGS floe.dry_run = true"))
        .contains("adds tier Nullable(String)", "widens id from Int32 to Int64");
    assertThat(floe.rows("CALL floe.diagnose()"))
        .anyMatch(row -> row.contains("The next load adds tier"));
    assertThat(types("orders")).isEqualTo(before);
    run(floe);

    assertThat(types("orders"))
        .isEqualTo(
            "id Int64, amount Nullable(Decimal(8, 4)), email Nullable(String), at DateTime64(3, 'UTC'), f Nullable(Float64), u Nullable(String), tier Nullable(String)");
    assertThat(report(floe, "erp.orders").get("schema_evolution").toString())
        .contains(
            "\"applied\":true",
            "\"added_columns\":[\"tier\"]",
            "{\"column\":\"id\",\"from\":\"Int32\",\"to\":\"Int64\"}");
    assertAgrees(floe);
    scene.postgres("ALTER TABLE orders ALTER amount TYPE numeric(3,1)");
    assertThat(run(floe)).isEmpty();
    assertThat(lastRun(floe, "rows_total")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      append               | 1:- 9:- 2:t
      overwrite            | 2:t
      overwrite_partitions | 1:- 9:- 2:t
      merge_scd1           | 1:- 9:- 2:t
      """)
  void aChangedTableKeepsItsRowsItsRulesAndItsViews(String mode, String rows) throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 2 AS id, 5000000000 AS n, 't'::text AS tier");
    scene.clickHouseScript(
        """
        CREATE TABLE $db.events (id Int32, n Int32 COMMENT 'a, b)' CODEC(Delta, ZSTD), twice Int64 MATERIALIZED id * 2, INDEX i n TYPE minmax, CONSTRAINT c CHECK id > 0)
          ENGINE = MergeTree PARTITION BY id % 2 ORDER BY id SETTINGS index_granularity = 4096 COMMENT 'mine';
        CREATE MATERIALIZED VIEW $db.ids ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events;
        INSERT INTO $db.events VALUES (1, 1), (9, 9);
        """);

    run(entity("", "write_mode: " + mode, KEYED.formatted("widen")));

    assertThat(target("id || ':' || ifNull(tier, '-')", "events"))
        .containsExactlyInAnyOrder(rows.split(" "));
    assertThat(target("id * 2", "ids")).isEqualTo(target("twice", "events"));
    assertThat(scene.clickHouse("SHOW CREATE $db.events FORMAT TSVRaw"))
        .contains(
            "`n` Nullable(Int64) COMMENT 'a, b)' CODEC(Delta",
            "INDEX i",
            "CONSTRAINT c",
            "4096",
            "'mine'");
    scene.clickHouse("INSERT INTO $db.events (id) VALUES (77)");
    assertThat(target("id", "ids")).contains("77");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void addColumnsWidensNothingAndStrictChangesNothing() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT 1 AS id, 5000000000 AS n, 't'::text AS tier UNION ALL SELECT 2, 2, 't'");
    scene.createEvents("id Int32, n Int32");

    run(entity("", "", "policy: { severity: reject }"));
    assertThat(types("events")).isEqualTo("id Int32, n Int32");
    run(entity("", "", "policy: { severity: reject }, " + KEYED.formatted("add_columns")));

    assertThat(types("events")).isEqualTo("id Int32, n Int32, tier Nullable(String)");
    assertThat(target("*", "events")).containsExactly("2|2|t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge_scd1", "merge_scd2", "overwrite"})
  void aLostColumnKeepsItsValuesWhereTheKeyMatches(String mode) throws Exception {
    scene.postgres(ORDERS + "ALTER TABLE orders ALTER email SET NOT NULL");
    Client floe =
        mirrorOrders(
            "sink: { write_mode: " + mode + " }",
            "schema: { columns: [{ name: email, trim: true }] }");
    run(floe);
    scene.postgres(
        "ALTER TABLE orders DROP email; DELETE FROM orders WHERE id > 1; UPDATE orders SET amount = 7; INSERT INTO orders VALUES (6, 6);");

    assertThat(run(floe)).contains("FLOE-9028: The source no longer has email");

    assertThat(
            target(
                "id, amount, email",
                mode.endsWith("2") ? "orders WHERE __floe_is_current" : "orders"))
        .containsExactly("1|7|u1@x.org", "6|6|");
    assertAgrees(floe);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      integer | text    | 'x'
      text    | integer | 1
      date    | integer | 1
      boolean | integer | 1
      text    | bytea   | 'x'
      bytea   | text    | 'x'
      """,
      quoteCharacter = '"')
  void aChangedKindFailsAndLeavesTheColumns(String from, String to, String value) throws Exception {
    scene.postgres(
        "CREATE TABLE t (id int PRIMARY KEY, v " + from + "); INSERT INTO t VALUES (1, NULL);");
    Client floe = mirror("");
    run(floe);
    String before = types("t");
    scene.postgres("ALTER TABLE t ALTER v TYPE %s USING %s, ADD tier text".formatted(to, value));

    assertThat(floe.error(4013, "CALL floe.run()")).contains("The column v is", "untouched");

    assertThat(types("t")).isEqualTo(before);
    assertThat(report(floe, "erp.t").at("/schema_evolution/incompatible_columns/0/column").asText())
        .isEqualTo("v");
  }

  @Test
  void aDeclaredTypeBridgesAChangedKind() throws Exception {
    scene.postgres(ORDERS);
    run(mirror(""));
    scene.postgres("ALTER TABLE orders ALTER id TYPE text");
    Client floe = mirrorOrders("schema: { columns: [{ name: id, type: int32 }] }");

    assertThat(run(floe)).isEmpty();
    assertAgrees(floe);
  }

  @Test
  void aLoadThatIsAbortedOrRefusedLeavesTheColumns() throws Exception {
    scene.postgres(ORDERS);
    Client floe = mirrorOrders(EMAIL_REQUIRED, "policy: { max_rejected_rows: 0 }");
    run(floe);
    String before = types("orders");
    scene.postgres(
        "ALTER TABLE orders ALTER id TYPE bigint, ADD tier text; UPDATE orders SET email = NULL WHERE id = 5;");

    floe.refuses(4001, "CALL floe.run()");
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.ids ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.orders");
    assertThat(floe.error(4009, "CALL floe.run()"))
        .contains("reads id", "MODIFY COLUMN `id` Int64, ADD COLUMN `tier` Nullable(String)");

    assertThat(types("orders")).isEqualTo(before);
  }
}
