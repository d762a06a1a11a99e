package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a load waits for, when it has few rows. */
class SmallLoadTest extends SceneTest {
  private FaultProxy proxy;
  private Client floe;

  @BeforeEach
  void connect() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64, email String) ENGINE = MergeTree ORDER BY id");
    proxy = scene.proxy();
    floe = scene.connectWith(Scene.EVENTS.formatted("reject"), "timeout: 1m");
  }

  @Test
  void oneRowWithAKeyTakesNineRequests() throws Exception {
    floe.update("INSERT INTO ch.events VALUES (1, 'a')");
    int before = proxy.requests().size();

    floe.update("INSERT INTO ch.events VALUES (2, 'b')");
    assertThat(proxy.requests()).hasSize(before + 9);

    floe.update("INSERT INTO ch.\"EVENTS\" VALUES (3, 'c')");
    assertThat(scene.events("id")).containsExactly("1", "2", "3");
  }

  @Test
  void theSourceIsLoggedInToWhileClickHouseIsWaitedFor() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id, 'a' AS email");
    String logins =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'floe%'";
    AtomicBoolean overlapped = new AtomicBoolean();
    proxy.follow(
        (index, request) -> {
          if (proxy.requests().size() <= 1) {
            await(() -> !scene.postgres(logins).equals("0"));
            overlapped.set(true);
          }
          return Fault.NONE;
        });
    assertThat(scene.postgres(logins)).isEqualTo("0");

    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM pg.orders").count()).isOne();
    assertThat(overlapped).isTrue();
  }

  @Test
  void aWrongTargetIsNamedBeforeAWrongSource() throws Exception {
    assertThat(floe.error(2003, "INSERT INTO ch.evnts SELECT * FROM pg.nothing"))
        .contains("evnts", "events")
        .doesNotContain("nothing");
  }
}
