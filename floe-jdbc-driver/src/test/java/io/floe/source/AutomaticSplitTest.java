package io.floe.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load splits the read of a large table by itself, and gives every row once. */
class AutomaticSplitTest extends SceneTest {
  private static final String LOAD =
      "INSERT INTO ch.events SELECT * FROM %s SETTINGS floe.parallelism = 3";

  /** Its pages are nearly empty, so that 9,000 rows make a large table. */
  private static final String ORDERS =
      "CREATE TABLE orders (id int PRIMARY KEY, email text) WITH (fillfactor = 10); INSERT INTO orders SELECT g, repeat('x', 400) || g % 4000 FROM generate_series(1, 9000) g;";

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void theSameOfTwoEqualKeysWinsEachTime(String source) throws Exception {
    scene.source(source, ORDERS);
    scene.createEvents("id Int32, email String");
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: append",
                "policy: { severity: reject }, schema: { unique_keys: [[email]], columns: [{ name: email, type: string }] }"));
    String load =
        LOAD.formatted(source + ".orders").replace("INTO", "OVERWRITE")
            + ", floe.batch_rows = 1000";
    assertThat(floe.plan(load)).contains("partitions=[3 by id]");
    for (int run = 0; run < 2; run++) {
      floe.update(load);
      // The first batches start at 1, 3001 and 6001, and the next at 1001, whose emails are new
      // too.
      assertThat(
              scene.events(
                  "count(), countIf(id <= 2000), countIf(id BETWEEN 3001 AND 4000), countIf(id BETWEEN 6001 AND 7000)"))
          .containsExactly("4000|2000|1000|1000");
      assertThat(floe.row("SELECT rows_total, rejected_total FROM floe.last_run"))
          .isEqualTo("9000|5000");
    }
  }

  @Test
  void onlyALoadOfALargeIndexedBaseTableIsSplit() throws Exception {
    scene.postgres(
        ORDERS
            + """
        CREATE VIEW seen AS SELECT * FROM orders;
        CREATE MATERIALIZED VIEW kept WITH (fillfactor = 10) AS SELECT * FROM orders;
        CREATE UNIQUE INDEX ON kept (id);
        CREATE TABLE small (id int PRIMARY KEY, email text);
        CREATE TABLE texts WITH (fillfactor = 10) AS SELECT * FROM orders;
        CREATE INDEX ON texts (email);
        CREATE INDEX ON texts (id) WHERE id > 5;
        CREATE TABLE parted (email text, id int) PARTITION BY RANGE (id);
        CREATE TABLE part PARTITION OF parted DEFAULT WITH (fillfactor = 10);
        CREATE INDEX ON parted (id);
        INSERT INTO parted SELECT email, nullif(id, 7) FROM orders;
        """);
    scene.clickHouse(
        "CREATE TABLE $db.events (id Nullable(Int32), email String) ENGINE = MergeTree ORDER BY tuple() SETTINGS non_replicated_deduplication_window = 10");
    Client floe =
        scene.connect(
            "  one: { "
                + scene.block("pg", "partitions: { orders: { column: id, count: 1 } }")
                + " }\n");
    for (String from :
        List.of(
            "pg.seen",
            "pg.kept",
            "pg.small",
            "pg.texts",
            "one.orders",
            "pg.orders LIMIT 5",
            "floe.native_query('pg', 'SELECT * FROM orders')")) {
      assertThat(floe.plan(LOAD.formatted(from))).as(from).doesNotContain("partitions");
    }
    assertThat(floe.plan("SELECT * FROM pg.orders SETTINGS floe.parallelism = 3"))
        .doesNotContain("partitions");
    assertThat(floe.plan(LOAD.formatted("pg.orders").replace("3", "1")))
        .doesNotContain("partitions");
    assertThat(
            floe.plan(
                LOAD.formatted("pg.orders")
                    + ", insert_deduplication_token = 'a${! batch_index() }'"))
        .doesNotContain("partitions");

    String filtered =
        LOAD.formatted("(SELECT id, upper(email) FROM pg.parted WHERE id IS NULL OR id > 8)");
    assertThat(floe.plan(filtered)).contains("partitions=[3 by id]");
    assertThat(floe.update(filtered).warnings()).isEmpty();
    assertThat(scene.events("count(), uniqExact(id), countIf(id IS NULL)"))
        .containsExactly("8993|8992|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void aUserWithOneConnectionStillLoads(String source) throws Exception {
    scene.source(
        source,
        ORDERS
            + "CREATE ROLE %1$s LOGIN CONNECTION LIMIT 1 PASSWORD '%2$s'; GRANT USAGE ON SCHEMA %1$s TO %1$s; GRANT SELECT ON orders TO %1$s"
                .formatted(scene.name, Servers.postgres().password()));
    scene.createEvents("id Int32, email String");
    Client floe = scene.connect("", config -> config.replace("=etl", "=" + scene.name));
    assertThat(floe.update(LOAD.formatted(source + ".orders")).warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9033", "count: 1");
    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("9000|9000");
  }

  @Test
  void aMirrorSplitsItsWholeReadsAndNotItsIncrements() throws Exception {
    scene.postgres(ORDERS);
    Client floe =
        scene.connect(
            "mirrors: [{ name: erp, from: { connection: pg }, to: { connection: ch }, tables: { orders: { incremental_mode: row, watermark: { column: id } } } }]\n");
    String run = "CALL floe.run() SETTINGS floe.parallelism = 2";
    assertThat(floe.plan(run)).contains("partitions=[2 by id]");
    floe.rows(run);
    scene.postgres("INSERT INTO orders VALUES (9001, 'new')");
    assertThat(floe.plan(run)).doesNotContain("partitions");
    floe.rows(run);
    assertThat(scene.clickHouse("SELECT count(), uniqExact(id) FROM $db.orders"))
        .isEqualTo("9001\t9001");
  }
}
