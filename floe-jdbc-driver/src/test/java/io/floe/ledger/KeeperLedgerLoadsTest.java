package io.floe.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.floe.sandbox.EmbeddedClickHouse;
import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.ClusterTest;
import io.floe.testing.Nodes;
import io.floe.testing.Scene;
import io.floe.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ledger behind a balancer, whose turns go through Keeper. */
class KeeperLedgerLoadsTest extends ClusterTest {
  private static final String LOAD =
      "INSERT INTO ch.events VALUES (1, 'a'), (2, NULL) SETTINGS floe.load_key = 'k'";

  private static Client connect(Scene scene, URI ledger) throws Exception {
    return scene.connect(
        "  all: { clickhouse: { url: '%s', database: %s, credentials: warehouse } }\n"
                .formatted(ledger, scene.name)
            + Scene.EVENTS.formatted("reject")
            + scene.ledger("").replace("connection: ch", "connection: all"));
  }

  @AfterEach
  void dropTheLedger() throws IOException {
    nodes.everywhere("DROP DATABASE IF EXISTS $db_ledger SYNC");
  }

  @Test
  void aKeyThatOneServerRecordedHoldsOnTheOther() throws Exception {
    scene.createEvents("id Int64, email Nullable(String)");
    try (FaultProxy balancer = new FaultProxy(nodes.urls())) {
      Client first = connect(scene, balancer.url());
      assertThat(first.update(LOAD).count()).isOne();

      for (URI server : nodes.urls()) {
        assertThat(connect(scene, server).update(LOAD).count()).isZero();
      }

      assertThat(nodes.rows("SELECT status FROM $db_ledger.runs"))
          .containsOnly("rejected skipped skipped");
      assertThat(connect(scene, balancer.url()).rows("SELECT row_index FROM floe.rejected"))
          .containsExactly("1");
      assertThat(first.update("CALL floe.purge(CURRENT_TIMESTAMP + INTERVAL '1' DAY)").count())
          .isEqualTo(3);
      assertThat(nodes.rows("SELECT DISTINCT splitByChar('/', key)[1] FROM $db_ledger.entries"))
          .containsOnly("load_key outstanding");
    }
  }

  @Test
  void aLedgerOfOneServerIsRefusedBehindABalancer() throws Exception {
    scene.createEvents("id Int64, email Nullable(String)");
    connect(scene, nodes.urls().get(1)).update(LOAD);
    try (FaultProxy balancer = new FaultProxy(nodes.urls())) {
      assertThat(connect(scene, balancer.url()).error(4004, LOAD))
          .contains("Several servers", "Keeper", "untouched");
    }
  }

  @Test
  @Tag("long")
  void serversWithoutKeeperAreRefused() throws Exception {
    try (Closer running = Closer.create()) {
      List<EmbeddedClickHouse> servers = EmbeddedClickHouse.startCluster(running, false);
      try (Scene own = new Scene(servers.get(0).endpoint(), Servers.postgres());
          FaultProxy balancer = new FaultProxy(Nodes.of(own, servers).urls())) {
        own.createEvents("id Int64, email Nullable(String)");

        assertThat(connect(own, balancer.url()).error(4004, LOAD))
            .contains("Several servers", "no KeeperMap", "untouched");
        assertThat(own.events("id")).isEmpty();
      }
    }
  }
}
