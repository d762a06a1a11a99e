package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.floe.sandbox.Loopback;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClusterTest;
import io.floe.testing.Sales;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged loads of a Distributed table, on two real shards. */
class ShardsTest extends ClusterTest {
  private static final String IDS = "SELECT id FROM $db.part";

  /** The first shard has the even ids. Each has a view of its own. */
  private void createSales(String key) throws IOException {
    nodes.everywhere(
        Sales.EVENTS.replace("events", "part")
            + ";\n"
            + Sales.totals("totals", "", "part")
            + "CREATE TABLE $db.events AS $db.part ENGINE = Distributed('{cluster}', $db, part, "
            + key
            + ")");
  }

  private Client connect(String entities) throws Exception {
    return scene.connectWith(entities, "nodes: " + Lists.reverse(nodes.urls()));
  }

  private void assertShardsHave(String first, String second) throws IOException {
    assertThat(nodes.rows("SELECT id, amount FROM $db.part")).containsExactly(first, second);
    assertThat(nodes.rows(Sales.byMonth("totals")))
        .isEqualTo(nodes.rows("SELECT toMonth(day) AS m, sum(amount) FROM $db.part GROUP BY m"));
    assertThat(nodes.stagingTables()).isEmpty();
  }

  @Test
  void aMirrorDeletesOnEachShardAndLeavesNewColumnsToItsUser() throws Exception {
    createSales("id");
    scene.postgres(
        "CREATE TABLE events (id int PRIMARY KEY, day date NOT NULL, amount int NOT NULL); INSERT INTO events SELECT g, date '2024-01-01' + 20 * g, g FROM generate_series(1, 5) g;");
    Client floe =
        connect(
            "mirrors: [{ name: erp, from: { connection: pg }, to: { connection: ch, adopt: true }, defaults: { schema: { schema_evolution: { mode: add_columns }, checks: [{ name: paid, expression: amount > 0 }] } } }]");
    floe.rows("CALL floe.run()");
    scene.postgres(
        "DELETE FROM events WHERE id < 3; UPDATE events SET amount = 0 WHERE id = 4; UPDATE events SET amount = 50 WHERE id = 5;");

    floe.rows("CALL floe.run()");

    assertShardsHave("4|4", "3|3 5|50");
    assertThat(floe.rows("CALL floe.verify()")).containsExactly("erp.events|true|3|1|0|0|0");
    scene.postgres("ALTER TABLE events ADD tier text");
    assertThat(floe.error(4009, "CALL floe.run()")).contains("ADD COLUMN `tier` Nullable(String)");
  }

  @Test
  void eachWriteModeIsStagedOnEachShardWithItsViews() throws Exception {
    createSales("id");
    Client floe = connect(Sales.keyed("append"));

    floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS + " SETTINGS floe.batch_rows = 3");
    assertThat(floe.row("SELECT publish FROM floe.last_run")).isEqualTo("staged");
    assertShardsHave("2|20 4|40", "1|10 3|30");

    // February goes from the shard that gets no row too, and the key 1 stays in January.
    floe.update(
        "INSERT OVERWRITE ch.events VALUES (6, '2024-02-01', 6), (1, '2024-02-01', 1) SETTINGS floe.overwrite = 'partitions'");
    assertShardsHave("4|40 6|6", "1|10");

    Client merging = connect(Sales.keyed("merge_scd1"));
    merging.update(
        "INSERT INTO ch.events VALUES (1, '2024-05-01', 11), (3, '2024-05-01', 3) SETTINGS floe.run_id = 'merge'");
    assertShardsHave("4|40 6|6", "1|11 3|3");
    assertThat(
            scene.json("report/run_merge/events/run.json").findValue("target_rows_after").asInt())
        .isEqualTo(4);

    String overwrite = "INSERT OVERWRITE ch.events VALUES (7, '2024-01-01', 7)";
    assertThat(floe.plan(overwrite)).contains("its 2 shards change one by one");
    floe.update(overwrite);
    assertShardsHave("", "7|7");
  }

  @Test
  void scd2HasOneMomentOnAllShards() throws Exception {
    nodes.everywhere(
        """
        CREATE TABLE $db.part (id Int64, v String, __floe_is_current Bool, __floe_valid_from DateTime64(6, 'UTC'),
          __floe_valid_to Nullable(DateTime64(6, 'UTC'))) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE $db.events AS $db.part ENGINE = Distributed(shards, $db, part, id)
        """);
    Client floe = connect(Sales.keyed("merge_scd2"));

    floe.update("INSERT INTO ch.events (id, v) VALUES (1, 'a'), (2, 'b')");
    floe.update("INSERT INTO ch.events (id, v) VALUES (1, 'c'), (2, 'b')");

    assertThat(nodes.rows("SELECT v, __floe_is_current FROM $db.part"))
        .containsExactly("b|true", "a|false c|true");
    assertThat(scene.clickHouse("SELECT uniqExact(__floe_valid_from) FROM $db.events"))
        .isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id",
        "toInt8(id)",
        "toInt32(id)",
        "toUInt16(id)",
        "cityHash64(name, id)",
        "derived"
      })
  void aRowGoesToTheShardThatClickHouseWouldChoose(String key) throws Exception {
    nodes.everywhere(
        """
        CREATE TABLE $db.part (id Int64, name String, derived Int16 DEFAULT id * 3) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE $db.events AS $db.part ENGINE = Distributed(weighted, $db, part, %s)
        """
            .formatted(key));
    scene.clickHouse(
        "INSERT INTO $db.events (id, name) SELECT number - 100, toString(number) FROM numbers(200) SETTINGS distributed_foreground_insert = 1");
    List<String> chosen = nodes.rows(IDS);

    connect("")
        .update(
            "INSERT OVERWRITE ch.events (id, name) SELECT id, name FROM ch.events SETTINGS floe.batch_rows = 70");

    assertThat(nodes.rows(IDS)).isEqualTo(chosen).doesNotContain("");
  }

  @Test
  void aBatchThatIsResentUnderARandomKeyLandsOnce() throws Exception {
    createSales("rand()");
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, date '2024-01-01', 1 FROM generate_series(1, 100) g");
    FaultProxy proxy = scene.proxy(nodes.urls());
    scene.properties.put("CH_URL", proxy.url() + "/0");
    AtomicInteger batches = new AtomicInteger();
    proxy.follow(
        (index, request) ->
            request.contains("FORMAT ArrowStream") && batches.getAndIncrement() % 2 == 0
                ? Fault.LOST_REPLY
                : Fault.NONE);

    scene
        .connectWith("", "nodes: [%1$s/0, %1$s/1]".formatted(proxy.url()))
        .update("INSERT INTO ch.events SELECT * FROM pg.orders");

    assertThat(
            scene.clickHouseRows(
                "SELECT count(), uniqExact(id), uniqExact(_shard_num) FROM $db.events"))
        .containsExactly("100|100|2");
  }

  @Test
  void theRulesOfTheShardsTableRejectRows() throws Exception {
    createSales("id");
    nodes.everywhere("ALTER TABLE $db.part ADD CONSTRAINT modest CHECK amount < 35");
    Client floe = connect(Sales.keyed("append"));

    assertThat(floe.update("INSERT INTO ch.events " + Sales.THREE_MONTHS).count()).isEqualTo(3);

    assertShardsHave("2|20", "1|10 3|30");
    assertThat(floe.row("SELECT errors FROM floe.rejected")).contains("modest");
  }

  @Test
  void aMergeIsRefusedWhereAnOldRowCouldStayBesideItsNewOne() throws Exception {
    createSales("id");
    nodes.on(0, "INSERT INTO $db.part VALUES (1, '2024-01-01', 1)");
    Client floe = connect(Sales.keyed("merge_scd1"));
    String load = "INSERT INTO ch.events VALUES (1, '2024-01-01', 2)";

    assertThat(floe.error(4009, load)).contains("another shard", "untouched");
    for (String key : List.of("rand()", "cityHash64(id, amount)")) {
      scene.clickHouse(
          "CREATE OR REPLACE TABLE $db.events AS $db.part ENGINE = Distributed(shards, $db, part, "
              + key
              + ")");
      assertThat(floe.error(4009, load)).contains("sharding key " + key, "Shard it by id");
    }

    assertShardsHave("1|1", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1; ALTER TABLE $db.part MODIFY COLUMN amount Int8; column amount differs
          1; RENAME TABLE $db.part TO $db.other; sees no table
          0; CREATE MATERIALIZED VIEW $db.v TO $db.totals AS SELECT amount FROM $db.events; reads the Distributed table itself
          0; CREATE OR REPLACE TABLE $db.events AS $db.part ENGINE = Distributed(replicas, $db, part); is not replicated
          0; CREATE OR REPLACE TABLE $db.events AS $db.part ENGINE = Distributed(shards, $db, part); no sharding key
          """)
  void whatCannotBeStagedIsRefusedWithTheReason(int node, String change, String reason)
      throws Exception {
    createSales("id");
    nodes.on(node, change);

    assertThat(connect("").error(4009, "INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS))
        .contains(reason);
  }

  @Test
  void everyShardNeedsANodeThatAnswers() throws Exception {
    createSales("id");
    String load = "INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS;
    String down = "http://127.0.0.1:" + Loopback.freePort();

    assertThat(scene.connectWith("", "nodes: [" + nodes.urls().get(0) + "]").error(4009, load))
        .contains("shard 2");
    assertThat(
            scene
                .connectWith("", "nodes: [%s, %s]".formatted(nodes.urls().get(0), down))
                .error(3003, load))
        .contains("shard 2", down, "untouched");

    assertShardsHave("", "");
  }

  @Test
  void aShardThatDiesBeforeItsTurnIsFinishedWhenItIsBack() throws Exception {
    createSales("id");
    connect("").update("INSERT INTO ch.events " + Sales.THREE_MONTHS);
    FaultProxy proxy = scene.proxy(nodes.urls());
    scene.properties.put("CH_URL", proxy.url() + "/0");
    AtomicBoolean isDown = new AtomicBoolean();
    // The proxy's refusal spares the ten seconds in which a lost server is tried again.
    proxy.follow(
        (index, request) -> {
          if (request.contains("EXCHANGE") && !isDown.getAndSet(true)) {
            nodes.servers().get(1).crash();
          }
          return isDown.get() && FaultProxy.serverOf(request).orElseThrow() == 1
              ? Fault.FORBIDDEN
              : Fault.NONE;
        });
    Client floe = scene.connectWith("", "nodes: [%1$s/0, %1$s/1]".formatted(proxy.url()));

    floe.refuses(
        4005, "INSERT OVERWRITE ch.events VALUES (5, '2024-01-01', 5), (6, '2024-01-01', 6)");
    assertThat(floe.error(3004, "CALL floe.recover()")).contains("cannot be finished yet");
    nodes.servers().get(1).restartIfDown();
    assertThat(nodes.rows(IDS)).containsExactly("6", "1 3");

    // By the servers' own URLs this time.
    scene.properties.put("CH_URL", nodes.urls().get(1).toString());
    connect("").update("INSERT INTO ch.events VALUES (7, '2024-01-01', 7)");
    assertShardsHave("6|6", "5|5 7|7");
  }
}
