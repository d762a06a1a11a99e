package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.floe.sandbox.PostgresServer;
import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.nio.file.Files;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several connections and processes on one table. */
class ConcurrencyTest extends SceneTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  /**
   * The counts of a statement that eight connections run at once. Its argument is the connection's
   * number.
   */
  private List<Long> onEight(String entities, String sql) throws Exception {
    List<Callable<Long>> loads = new ArrayList<>();
    for (int number = 0; number < 8; number++) {
      Client floe = scene.connect(entities);
      String own = sql.replace("$n", String.valueOf(number));
      loads.add(() -> floe.update(own).count());
    }
    return threads.invokeAll(loads).stream().map(Futures::getUnchecked).toList();
  }

  @Test
  void aReaderSeesOnlyTheOldOrTheNewRowsOfAnOverwrite() throws Exception {
    scene.postgres("CREATE VIEW orders AS SELECT generate_series(1, 3000) AS id");
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64) ENGINE = MergeTree PARTITION BY id % 3 ORDER BY id AS"
            + " SELECT number FROM numbers(2000)");
    Client floe = scene.connect();
    Future<?> loads =
        threads.submit(
            () -> {
              for (int load = 0; load < 20; load++) {
                floe.update(
                    "INSERT OVERWRITE ch.events SELECT * FROM pg.orders LIMIT "
                        + (3000 - load % 2 * 1000)
                        + " SETTINGS floe.batch_rows = 1000");
              }
              return null;
            });

    Set<String> seen = new HashSet<>();
    while (!loads.isDone()) {
      seen.add(scene.clickHouse("SELECT uniqExact(id) FROM $db.events"));
    }

    loads.get();
    assertThat(seen).containsExactlyInAnyOrder("2000", "3000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void eightAppendsLoseNothingAndKeepTheirOwnSettings(String publish) throws Exception {
    scene.postgres("CREATE VIEW orders AS SELECT generate_series(1, 3000) AS id");
    scene.createEvents("id Int64, writer String, comment String DEFAULT getSetting('log_comment')");

    onEight(
        "",
        "INSERT INTO ch.events (id, writer) SELECT id, '$n' FROM pg.orders SETTINGS log_comment ="
            + " '$n', floe.batch_rows = 1000, floe.publish = "
            + publish);

    assertThat(scene.events("count(), uniqExact(id, writer), countIf(writer = comment)"))
        .containsExactly("24000|24000|24000");
  }

  @Test
  void loadsThatCouldCollideTakeTurns() throws Exception {
    scene.createEvents("id Int64, email String");
    String keyed = Scene.EVENTS.formatted("reject");

    assertThat(onEight(keyed, "INSERT INTO ch.events VALUES (100, '$n')")).containsOnlyOnce(1L);
    assertThat(
            onEight("", "INSERT INTO ch.events VALUES (200, '$n') SETTINGS floe.load_key = once"))
        .containsOnlyOnce(1L);
    onEight(
        keyed.replace("sink: {", "sink: { write_mode: merge_scd1,"),
        "INSERT INTO ch.events VALUES ($n, 'merged')");

    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("10|10");
  }

  @Test
  void anotherWritersRowsAreNeverDroppedByASwap() throws Exception {
    scene.createEvents("id Int64");
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect();

    proxy.follow(insertingAt("ArrowStream", 1));
    assertThat(floe.error(4006, "INSERT OVERWRITE ch.events VALUES (10)"))
        .contains("Another writer", "untouched");
    assertThat(scene.events("*")).containsExactly("1");

    proxy.follow(insertingAt("EXCHANGE", 2));
    List<String> warnings = floe.update("INSERT OVERWRITE ch.events VALUES (20)").warnings();
    String kept = scene.clickHouseTables().get(0);
    assertThat(warnings).singleElement().asString().contains("FLOE-9010", kept);
    floe.update("INSERT INTO ch.events VALUES (30)");
    assertThat(scene.events("*")).containsExactly("20", "30");
    assertThat(floe.rows("SELECT * FROM ch." + kept + " ORDER BY id")).containsExactly("1", "2");
  }

  private FaultProxy.Script insertingAt(String text, int id) {
    return (index, request) -> {
      if (request.contains(text)) {
        scene.clickHouse("INSERT INTO $db.events VALUES (" + id + ")");
      }
      return Fault.NONE;
    };
  }

  @Test
  void aLiveLoadOfAnotherProcessIsLeftAloneAndADeadOneIsSwept() throws Exception {
    scene.postgres("CREATE VIEW orders AS SELECT generate_series(1, 9000000000) AS id");
    scene.createEvents("id Int64");
    scene.clickHouse("CREATE TABLE $db._floe_staging_not_ours AS $db.events");
    Client floe = scene.connect();
    Process other =
        ClientProcess.start(
            scene,
            "INSERT OVERWRITE ch.events SELECT * FROM pg.orders SETTINGS floe.run_id = other,"
                + " floe.batch_rows = 100, floe.load_key = k");
    String outcome = "SELECT status, target_state FROM floe.runs WHERE run_id = 'other'";
    try (Statement waiting = floe.connection().createStatement()) {
      await(() -> scene.clickHouseTables().size() == 3);
      floe.update("INSERT INTO ch.events VALUES (1)");
      waiting.setQueryTimeout(1);
      Client.refusal(5002, () -> waiting.execute("INSERT OVERWRITE ch.events VALUES (2)"));

      assertThat(floe.update("CALL floe.purge('2999-01-01')").count()).isEqualTo(2);
      assertThat(floe.row(outcome)).isEqualTo("running|untouched");
      assertThat(scene.clickHouseTables()).hasSize(3);
    } finally {
      other.destroyForcibly().waitFor();
      Files.deleteIfExists(PostgresServer.odbcLog(other.pid()));
    }

    assertThat(floe.row(outcome)).isEqualTo("failed|untouched");
    assertThat(
            floe.update("INSERT OVERWRITE ch.events VALUES (3) SETTINGS floe.load_key = k").count())
        .isOne();
    assertThat(scene.clickHouseTables()).containsExactly("_floe_staging_not_ours", "events");
  }
}
