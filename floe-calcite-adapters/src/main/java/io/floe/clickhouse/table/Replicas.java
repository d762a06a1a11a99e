package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.client.ClickHouseErrors;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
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

  /**
   * Runs a step that has replicas of that table catch up, and only warns if the user lacks the
   * grant.
   */
  public static void catchUpIfAllowed(TableName table, Execution execution, Runnable catchingUp) {
    try {
      catchingUp.run();
    } catch (FloeException e) {
      if (e.fault().number() != ClickHouseErrors.ACCESS_DENIED) {
        throw e;
      }
      execution.warn(
          ErrorCode.REPLICA_MAY_LAG.warning(
              "The replica that is asked for the keys of %s may lack the latest rows. Grant SYSTEM SYNC REPLICA on it to have the load wait for them."
                  .formatted(table)));
    }
  }
}
