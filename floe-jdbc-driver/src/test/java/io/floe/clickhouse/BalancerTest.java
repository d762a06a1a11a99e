package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.Fault;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClusterTest;
import io.floe.testing.Imitations;
import io.floe.testing.Sales;
import io.floe.testing.TcpProxy;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One URL that leads to two servers in turn. */
class BalancerTest extends ClusterTest {
  private static final String LOAD =
      "INSERT INTO ch.events " + Sales.THREE_MONTHS + " SETTINGS floe.batch_rows = 1";
  private static final String IDS = "SELECT id FROM $db.events";

  private FaultProxy balancer;

  @BeforeEach
  void createTheTableOnBoth() throws IOException {
    nodes.everywhere(Sales.EVENTS + " SETTINGS non_replicated_deduplication_window = 100");
    balancer = scene.proxy(nodes.urls());
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void anAppendToAPlainTableKeepsToOneServerAndSaysSo(String publish) throws Exception {
    balancer.breakOnce("FORMAT ArrowStream", Fault.LOST_REPLY);

    Client.Update update = scene.connect().update(LOAD + ", floe.publish = " + publish);

    assertThat(update.warnings()).singleElement().asString().contains("FLOE-9024");
    assertThat(nodes.rows(IDS)).containsExactlyInAnyOrder("1 2 3 4", "");
    assertThat(nodes.stagingTables()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void aLargeBatchSurvivesBeingSentToTheOtherServer(String publish) throws Exception {
    nodes.everywhere("CREATE TABLE $db.wide (v String) ENGINE = MergeTree ORDER BY tuple()");
    try (TcpProxy connections =
        new TcpProxy(nodes.urls().stream().mapToInt(URI::getPort).toArray())) {
      scene.properties.put("CH_URL", "http://127.0.0.1:" + connections.port());
      Client floe = scene.connect();

      // Each load may keep to another server than the last, whose connection is still open.
      for (int load = 0; load < 3; load++) {
        floe.update(
            "INSERT INTO ch.wide SELECT * FROM TABLE(floe.native_query('ch', 'SELECT repeat(''x'', 1000) FROM numbers(12000)')) SETTINGS floe.publish = "
                + publish);
      }
    }

    assertThat(
            nodes.rows("SELECT count() FROM $db.wide").stream().mapToInt(Integer::parseInt).sum())
        .isEqualTo(36_000);
  }

  @Test
  void aLoadThatNeedsAllOfAPlainTablesRowsIsRefused() throws Exception {
    assertThat(scene.connect().error(4009, LOAD.replace("INTO", "OVERWRITE")))
        .contains("several servers", "one server");
    assertThat(scene.connect(Sales.keyed("append")).error(4009, LOAD)).contains("several servers");
  }

  @Test
  void aBalancerThatShowsLateIsNamedAndTheNextTryKeepsToOneServer() throws Exception {
    balancer.setRequestsPerTurn(1000);
    AtomicBoolean shown = new AtomicBoolean();
    balancer.follow(
        (index, request) -> {
          if (request.contains("FORMAT ArrowStream") && !shown.getAndSet(true)) {
            balancer.setRequestsPerTurn(1);
          }
          return Fault.NONE;
        });
    Client floe = scene.connect();

    assertThat(floe.error(4009, LOAD)).contains("Several servers answer", "untouched");
    floe.update(LOAD);

    assertThat(nodes.rows(IDS)).containsExactlyInAnyOrder("1 2 3 4", "");
    assertThat(nodes.stagingTables()).isEmpty();
  }

  @Test
  void aReplicatedTableIsStagedAndFinishedOnOneReplica() throws Exception {
    nodes.everywhere(Sales.totals("totals", "", "events"));
    balancer.rewrite(Imitations::replicated);
    balancer.follow(
        (index, request) ->
            request.body().matches("ALTER TABLE \\S+totals.*") ? Fault.FORBIDDEN : Fault.NONE);

    scene
        .connect(Sales.keyed("append"))
        .refuses(4005, LOAD.replace("INTO", "OVERWRITE") + ", floe.publish = 'staged'");
    balancer.follow((index, request) -> Fault.NONE);
    scene.connect().rows("CALL floe.recover()");

    // Nothing replicates here, so the other server shows any request that strayed.
    assertThat(nodes.rows(IDS + " UNION ALL SELECT sum(amount) FROM $db.totals"))
        .containsExactlyInAnyOrder("1 100 2 3 4", "0");
    assertThat(nodes.stagingTables()).isEmpty();
  }

  @Test
  void aDistributedTableIsLoadedThroughAnyServer() throws Exception {
    nodes.everywhere(
        "CREATE TABLE $db.spread AS $db.events ENGINE = Distributed(shards, $db, events, id)");

    assertThat(scene.connect().update(LOAD.replace("events", "spread")).warnings()).isEmpty();
    assertThat(nodes.rows(IDS)).containsExactly("2 4", "1 3");

    scene
        .connectWith("", "nodes: " + nodes.urls())
        .update("INSERT OVERWRITE ch.spread VALUES (5, '2024-01-01', 1)");
    assertThat(nodes.rows(IDS)).containsExactly("", "5");
  }
}
