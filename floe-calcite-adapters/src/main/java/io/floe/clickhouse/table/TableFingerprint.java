package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Optional;

/**
 * A summary of a table on one server that changes when the table is written to or altered, but not
 * when its parts merge.
 *
 * @param highestBlock of any insert or mutation
 */
public record TableFingerprint(String uuid, String definition, long highestBlock, long partitions) {
  private static final String HIGHEST_BLOCK =
      "max(greatest(max_block_number, toInt64(data_version)))";

  public static TableFingerprint of(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    return of(table, server.query(query(table), cancellation));
  }

  /**
   * Only its UUID and highest block, which cost half as much. Absent for a user who may not read
   * system.parts.
   */
  public static Optional<TableFingerprint> ofBlocks(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    return server
        .queryIfAllowed(
            """
        WITH (SELECT any(toString(uuid)) FROM system.tables WHERE %1$s) AS id
        SELECT id, '', %2$s, 0 FROM system.parts WHERE %1$s AND active HAVING id != ''
        """
                .formatted(table.filter(), HIGHEST_BLOCK),
            cancellation)
        .map(rows -> of(table, rows));
  }

  public boolean differsFrom(TableFingerprint earlier) {
    return !uuid.equals(earlier.uuid)
        || !definition.equals(earlier.definition)
        || highestBlock > earlier.highestBlock
        || partitions < earlier.partitions;
  }

  private static String query(TableName table) {
    return """
    SELECT uuid, hex(sipHash128(engine_full, shape)), block, partitions
    FROM (SELECT uuid, engine_full FROM system.tables WHERE %1$s) t,
         (SELECT toString(arraySort(groupArray((position, name, type, default_expression)))) AS shape
          FROM system.columns WHERE %1$s) c,
         (SELECT %2$s AS block, uniqExactIf(partition_id, rows > 0) AS partitions
          FROM system.parts WHERE %1$s AND active) p
    """
        .formatted(table.filter(), HIGHEST_BLOCK);
  }

  private static TableFingerprint of(TableName table, List<List<String>> rows) {
    if (rows.isEmpty()) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "The table " + table + " was dropped or renamed during the load",
          "Create it, and run the statement again");
    }
    List<String> row = rows.get(0);
    return new TableFingerprint(
        row.get(0), row.get(1), Long.parseLong(row.get(2)), Long.parseLong(row.get(3)));
  }
}
