package io.floe.ledger.clickhouse;

import com.google.common.collect.Lists;
import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.EmbeddedClickHouse;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The ledger in KeeperMap tables, on two servers behind a balancer. */
@Tag("long")
class KeeperLedgerTest extends ClickHouseLedgerSuite {
  @Override
  protected List<ClickHouseEndpoint> start() throws IOException {
    return Lists.transform(
        EmbeddedClickHouse.startCluster(running, true), EmbeddedClickHouse::endpoint);
  }
}
