package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Sales;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys are checked exactly at any size, and against the target with few scans of it. */
class KeysTest extends SceneTest {
  private static final String ENTITY =
      Scene.entity(
          "write_mode: append",
          "policy: { severity: reject }, schema: { primary_key: [id], columns: [{ name: id, type: int64 }] }");

  /** Keys that are spread over all 64 bits. */
  private static String shuffled(long first, long count) {
    return "SELECT toInt64(intHash64(number)) AS id FROM numbers(%s, %s)".formatted(first, count);
  }

  private long probes() throws IOException {
    scene.clickHouse("SYSTEM FLUSH LOGS");
    return Long.parseLong(
        scene.clickHouse(
            "SELECT count() FROM system.query_log WHERE type = 'QueryFinish' AND current_database = '$db' AND query LIKE '%_floe_keys%'"));
  }

  @Test
  void shuffledKeysAreExactUpToTheMemoryLimit() throws Exception {
    scene.clickHouse(
        "CREATE VIEW $db.orders AS SELECT toInt64(intHash64(number % 1999990)) AS id FROM numbers(2000000)");
    scene.createEvents("id Int64");
    Client floe = scene.connect(ENTITY);

    assertThat(
            floe.error(
                5003,
                "INSERT INTO ch.events SELECT * FROM ch.orders SETTINGS floe.memory_limit = '16MiB'"))
        .contains("keys", "floe.memory_limit", "16 MiB", "untouched");
    assertThat(
            floe.update(
                    "INSERT INTO ch.events SELECT * FROM ch.orders SETTINGS floe.memory_limit = '64MiB'")
                .count())
        .isEqualTo(1_999_990);
    assertThat(scene.events("uniqExact(id)")).containsExactly("1999990");
  }

  @ParameterizedTest
  @CsvSource({"1GiB, 3", "8MB, 8"})
  void aLargeAppendScansTheTargetForManyBatchesAtOnce(String memory, int mostProbes)
      throws Exception {
    scene.createEvents("id Int64");
    scene.clickHouse("INSERT INTO $db.events " + shuffled(0, 10_000));
    scene.clickHouse(
        "CREATE VIEW $db.orders AS SELECT toInt64(intHash64(if(number % 997 = 0, intDiv(number, 997), number + 10000))) AS id FROM numbers(200000) SETTINGS max_threads = 1");
    Client floe = scene.connect(ENTITY);

    floe.update(
        "INSERT INTO ch.events SELECT * FROM ch.orders SETTINGS floe.batch_rows = 4000, floe.memory_limit = '"
            + memory
            + "'");

    assertThat(floe.rows("SELECT row_index FROM floe.rejected"))
        .isEqualTo(IntStream.range(0, 201).mapToObj(index -> String.valueOf(997 * index)).toList());
    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("209799|209799");
    assertThat(probes()).isBetween(1L, (long) mostProbes);
  }

  @Test
  void keysThatGoOnFromASortedTargetNeedNoScan() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64) ENGINE = MergeTree ORDER BY id AS SELECT number FROM numbers(1000)");
    scene.clickHouse(
        "CREATE VIEW $db.orders AS SELECT toInt64(number) AS id FROM numbers(1000, 5000)");
    Client floe = scene.connect(ENTITY);

    assertThat(
            floe.update(
                    "INSERT INTO ch.events SELECT * FROM ch.orders SETTINGS floe.batch_rows = 1000")
                .count())
        .isEqualTo(5000);
    assertThat(probes()).isZero();
    assertThat(floe.update("INSERT INTO ch.events VALUES (5999), (6000), (-1)").count())
        .isEqualTo(2);
  }

  @Test
  void aDirectMergeCountsItsMatchesInOneScan() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64) ENGINE = ReplacingMergeTree ORDER BY id AS "
            + shuffled(0, 3000));
    scene.clickHouse("CREATE VIEW $db.orders AS " + shuffled(2000, 10_000));

    scene
        .connect(ENTITY.replace("append", "merge_scd1"))
        .update(
            "INSERT INTO ch.events SELECT * FROM ch.orders SETTINGS floe.batch_rows = 1000, floe.publish = 'direct', floe.run_id = 'r'");

    assertThat(
            scene
                .json("report/run_r/events/run.json")
                .at("/accepted_output/updated_count")
                .asLong())
        .isEqualTo(1000);
    assertThat(probes()).isOne();
  }

  @Test
  void aMergeReadsNoKeyOfThePartitionsThatStay() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, v Int64) ENGINE = MergeTree PARTITION BY id > 9 ORDER BY id AS SELECT number, 1 FROM numbers(100000)");

    scene.connect(Sales.keyed("merge_scd1")).update("INSERT INTO ch.events VALUES (3, 2)");

    assertThat(scene.events("count(), sum(v)")).containsExactly("100000|100001");
    scene.clickHouse("SYSTEM FLUSH LOGS");
    assertThat(
            Long.parseLong(
                scene.clickHouse(
                    "SELECT max(read_rows) FROM system.query_log WHERE has(tables, '$db.events') AND startsWith(query_id, 'floe-')")))
        .isBetween(1L, 50_000L);
  }
}
