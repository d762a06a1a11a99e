package io.floe.ledger.clickhouse;

import io.floe.sandbox.ClickHouseEndpoint;
import io.floe.sandbox.RunningClickHouse;
import java.io.IOException;
import java.util.List;

/** The ledger in a MergeTree table. */
class OneServerLedgerTest extends ClickHouseLedgerSuite {
  @Override
  protected List<ClickHouseEndpoint> start() throws IOException {
    return List.of(running.register(RunningClickHouse.forTests()).endpoint());
  }
}
