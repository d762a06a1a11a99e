package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import java.util.Map;

/** Has a replica catch up with the others, before a load acts on what it holds. */
public final class Replicas {
  private Replicas() {}

  /** As a replica that has caught up gives it. */
  public static TableFingerprint fingerprint(
      ClickHouseServer server, TargetTable table, Cancellation cancellation) {
    return table.isNew()
        ? TableFingerprint.ABSENT
        : TableFingerprint.of(
            caughtUp(server, table.name(), table.kind(), cancellation), table.name(), cancellation);
  }

  /** One server that now has all that any replica of the table had confirmed. */
  public static ClickHouseServer caughtUp(
      ClickHouseServer server, TableName table, Topology.Kind kind, Cancellation cancellation) {
    if (!kind.isReplicated()) {
      return server;
    }
    ClickHouseServer one = server.oneServer(cancellation);
    // LIGHTWEIGHT waits for rows, and not for merges.
    one.retrying(
        cancellation,
        () ->
            one.work(
                "SYSTEM SYNC REPLICA " + table.sql() + " LIGHTWEIGHT", Map.of(), cancellation));
    return one;
  }
}
