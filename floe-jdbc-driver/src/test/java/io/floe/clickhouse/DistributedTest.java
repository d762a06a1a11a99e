package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.floe.testing.Client;
import io.floe.testing.ClusterTest;
import io.floe.testing.Sales;
import io.floe.testing.Scene;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Direct loads into a Distributed table, by a connection that has no nodes. */
class DistributedTest extends ClusterTest {
  private static final String ENTITY = Scene.EVENTS.formatted("reject");

  @BeforeEach
  void createTables() throws IOException {
    nodes.everywhere(
        "CREATE TABLE $db.part (id Int64, email String) ENGINE = MergeTree ORDER BY id");
    scene.clickHouse(
        "CREATE TABLE $db.events AS $db.part ENGINE = Distributed(shards, $db, part, id)");
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, CASE WHEN g % 100 > 0 THEN 'u' || g END AS email FROM generate_series(1, 10000) g");
  }

  /** A shard's rows, its keys, and their remainders by two. */
  private String onShard(int index) throws IOException {
    return nodes
        .on(index, "SELECT count(), uniqExact(id), groupUniqArray(id % 2) FROM $db.part")
        .replace('\t', '|');
  }

  @Test
  void eachRowIsOnItsShardOnceWhenTheStatementReturns() throws Exception {
    Client floe = scene.connect(ENTITY);

    assertThat(
            floe.update(
                    "INSERT INTO ch.events SELECT * FROM pg.orders WHERE id <= 6000 SETTINGS floe.batch_rows = 1000")
                .count())
        .isEqualTo(5940);
    assertThat(List.of(onShard(0), onShard(1))).containsExactly("2940|2940|[0]", "3000|3000|[1]");
    // The keys of both shards count.
    assertThat(
            floe.update(
                    "INSERT INTO ch.events SELECT * FROM pg.orders SETTINGS floe.batch_rows = 1000")
                .count())
        .isEqualTo(3960);

    assertThat(List.of(onShard(0), onShard(1))).containsExactly("4900|4900|[0]", "5000|5000|[1]");
    assertThat(floe.row("SELECT publish, target_state FROM floe.last_run"))
        .isEqualTo("direct|published");
  }

  @Test
  void clientsShareALoadByKeyRange() throws Exception {
    List<Callable<Long>> clients = new ArrayList<>();
    for (String range : List.of("id < 5000 OR id IS NULL", "id >= 5000")) {
      Client floe = scene.connect(ENTITY + "report: { path: report" + clients.size() + " }\n");
      String load =
          "INSERT INTO ch.events SELECT * FROM pg.orders WHERE %s SETTINGS floe.load_key = 'night/%s'"
              .formatted(range, clients.size());
      clients.add(() -> floe.update(load).count());
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      assertThat(Lists.transform(threads.invokeAll(clients), Futures::getUnchecked))
          .containsExactly(4950L, 4950L);
      assertThat(Lists.transform(threads.invokeAll(clients), Futures::getUnchecked))
          .containsExactly(0L, 0L);
    } finally {
      threads.shutdown();
    }

    assertThat(List.of(onShard(0), onShard(1))).containsExactly("4900|4900|[0]", "5000|5000|[1]");
  }

  @Test
  void anIncrementalLoadGoesOnFromTheHighestOfAllShards() throws Exception {
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: append",
                "source: { odbc: { connection: pg, query: 'SELECT * FROM orders WHERE email IS NOT NULL' } }, incremental_mode: row, watermark: { column: id, lookback: 5 }, schema: { primary_key: [id], columns: [{ name: id, type: int64 }] }"));
    floe.rows("CALL floe.run()");
    scene.postgres("INSERT INTO orders VALUES (10001, 'new')");

    assertThat(floe.plan("CALL floe.run()")).contains(">= 9994");
    floe.rows("CALL floe.run()");
    assertThat(List.of(onShard(0), onShard(1))).containsExactly("4900|4900|[0]", "5001|5001|[1]");
  }

  @Test
  void aShardThatRefusesIsNeverASuccessAndNothingIsResent() throws Exception {
    nodes.on(1, "ALTER TABLE $db.part ADD CONSTRAINT fussy CHECK id != 777");
    Client floe = scene.connect(ENTITY);

    assertThat(floe.error(4003, "INSERT INTO ch.events SELECT * FROM pg.orders"))
        .contains("unknown");
    assertThat(onShard(0)).isIn("0|0|[]", "4900|4900|[0]");
    assertThat(onShard(1)).isEqualTo("0|0|[]");

    // Its keys let the same load fill in what is missing.
    nodes.on(1, "ALTER TABLE $db.part DROP CONSTRAINT fussy");
    floe.update("INSERT INTO ch.events SELECT * FROM pg.orders");
    assertThat(List.of(onShard(0), onShard(1))).containsExactly("4900|4900|[0]", "5000|5000|[1]");
  }

  @Test
  void allButAnAppendIsRefusedWithNodesAsTheRemedy() throws Exception {
    assertThat(scene.connect().error(4009, "INSERT OVERWRITE ch.events VALUES (1, 'a')"))
        .contains("nodes")
        .doesNotContain("direct");
    assertThat(
            scene
                .connect(Sales.keyed("merge_scd1"))
                .error(4009, "INSERT INTO ch.events VALUES (1, 'a')"))
        .contains("nodes");
  }
}
