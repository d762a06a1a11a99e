package io.floe.clickhouse.publish;

import com.google.common.base.Stopwatch;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.error.TargetState;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether an ATTACH took effect after its answer was lost, by looking for the staged
 * parts' UUIDs in the target.
 *
 * @param before the target just before it was sent; absent if the user may not read system.parts
 */
record AttachEvidence(
    ClickHouseServer server,
    TableName target,
    StagingTable staging,
    Optional<TableFingerprint> before,
    Stopwatch sinceSent) {
  TargetState settle(String queryId) {
    // An ATTACH outlives its client, and one may still be on its way.
    staging.fence();
    StagingTable.awaitQueries(server, staging.name());
    TargetState state = before.map(this::byParts).orElse(TargetState.UNKNOWN);
    return state == TargetState.UNKNOWN && isLogged(queryId) ? TargetState.PUBLISHED : state;
  }

  private TargetState byParts(TableFingerprint old) {
    // A part that was merged or mutated since has lost its UUID, and may hold staged rows.
    List<String> found =
        server.row(
            """
            WITH uuid IN (SELECT uuid FROM system.parts WHERE %1$s AND active) AS staged
            SELECT (SELECT count() FROM system.parts WHERE %1$s AND active),
                   uniqExactIf(uuid, staged),
                   countIf(NOT staged AND max_block_number > %3$s AND (level > 0 OR data_version > max_block_number)),
                   (SELECT uuid FROM system.tables WHERE %2$s)
            FROM system.parts WHERE %2$s
            """
                .formatted(staging.name().filter(), target.filter(), old.highestBlock()),
            new Cancellation());
    long present = Long.parseLong(found.get(1));
    // Only a crash can cut an ATTACH short.
    if (present > 0 && (found.get(0).equals(found.get(1)) || server.hasRunSince(sinceSent))) {
      return TargetState.PUBLISHED;
    }
    if (!found.get(2).equals("0") || !found.get(3).equals(old.uuid())) {
      return TargetState.UNKNOWN;
    }
    return present == 0 ? TargetState.UNTOUCHED : TargetState.PARTIAL;
  }

  /** The log lags, so only an entry proves anything. */
  private boolean isLogged(String queryId) {
    server.queryIfAllowed("SYSTEM FLUSH LOGS", new Cancellation());
    return server
        .queryIfAllowed(
            "SELECT 1 FROM system.query_log WHERE event_date >= yesterday() AND type ="
                + " 'QueryFinish' AND query_id = "
                + Sql.text(queryId),
            new Cancellation())
        .filter(rows -> !rows.isEmpty())
        .isPresent();
  }
}
