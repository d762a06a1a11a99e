package io.floe.clickhouse.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a table on one server that changes when the table is written to or altered, but not
 * when its parts merge or its rows expire. It is stored, so no field is renamed or removed.
 *
 * @param highestBlock of any insert or mutation
 * @param blocks the same by partition id, since a replicated table counts in each by itself
 * @param expiries by partition id, the epoch second from which ClickHouse may empty it by itself
 * @param takenAt the server's epoch second
 */
public record TableFingerprint(
    String uuid,
    String definition,
    long highestBlock,
    @Nullable Map<String, Long> blocks,
    long partitions,
    Map<String, Long> expiries,
    long takenAt) {
  private static final String HIGHEST_BLOCK =
      "max(greatest(max_block_number, toInt64(data_version)))";

  /** Of a table that does not exist. */
  public static final TableFingerprint ABSENT =
      new TableFingerprint("", "", 0, Map.of(), 0, Map.of(), 0);

  /** A stored one may lack its expiries and its blocks. */
  public TableFingerprint {
    expiries = requireNonNullElse(expiries, Map.of());
  }

  public static TableFingerprint of(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    return of(table, server.query(query(table), cancellation));
  }

  /**
   * Only its UUID and highest blocks, which cost half as much. Absent for a user who may not read
   * system.parts.
   */
  public static Optional<TableFingerprint> ofBlocks(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    return server
        .queryIfAllowed(
            """
            WITH (SELECT any(toString(uuid)) FROM system.tables WHERE %1$s) AS id
            SELECT id, '', arrayStringConcat(groupArray(partition_id || '=' || toString(highest)), ','), 0, '', toUInt32(now())
            FROM (SELECT partition_id, %2$s AS highest FROM system.parts WHERE %1$s AND active GROUP BY partition_id)
            HAVING id != ''
            """
                .formatted(table.filter(), HIGHEST_BLOCK),
            cancellation)
        .map(rows -> of(table, rows));
  }

  public boolean differsFrom(TableFingerprint earlier) {
    Set<String> due = Maps.filterValues(earlier.expiries, expiry -> expiry <= takenAt).keySet();
    long expired = Sets.difference(due, expiries.keySet()).size();
    return differsIn(Partitions.ALL, earlier)
        || highestBlock > earlier.highestBlock
        || partitions + expired < earlier.partitions;
  }

  /** Whether the table was replaced or altered since, or written to in one of those partitions. */
  public boolean differsIn(Partitions some, TableFingerprint earlier) {
    return !uuid.equals(earlier.uuid)
        || !definition.equals(earlier.definition)
        || (earlier.blocks != null
            && partitionIds().stream()
                .anyMatch(
                    id -> some.contains(id) && highestBlockOf(id) > earlier.highestBlockOf(id)));
  }

  /** The error for a table whose fingerprint differs. */
  public static FloeException changed(TableName table) {
    return new FloeException(
        ErrorCode.TARGET_CHANGED,
        "Another writer changed "
            + table
            + " during the load, and publishing would have undone that",
        "Run the statement again when nothing else writes to the table");
  }

  /** In order. */
  public Set<String> partitionIds() {
    return blocks == null ? Set.of() : ImmutableSortedSet.copyOf(blocks.keySet());
  }

  /** Below any block if the partition had no part. */
  public long highestBlockOf(String partition) {
    return blocks == null ? -1 : blocks.getOrDefault(partition, -1L);
  }

  /**
   * A partition can go once each of its parts can: by a TTL, or at any time if rows cancel out or
   * have been deleted.
   */
  private static String query(TableName table) {
    return """
        WITH (SELECT any(match(engine, '%3$s')) FROM system.tables WHERE %1$s) AS cancels,
          arrayMin(arrayFilter(t -> t > 0, arrayMap(t -> toUInt32(t), [delete_ttl_info_max] || rows_where_ttl_info.max))) AS ttl
        SELECT uuid, hex(sipHash128(engine_full, shape)), block, partitions, expiries, toUInt32(now())
        FROM (SELECT uuid, engine_full FROM system.tables WHERE %1$s) t,
          (SELECT toString(arraySort(groupArray((position, name, type, default_expression)))) AS shape
           FROM system.columns WHERE %1$s) c,
          (SELECT arrayStringConcat(groupArray(partition_id || '=' || toString(highest)), ',') AS block, countIf(filled) AS partitions,
             arrayStringConcat(groupArrayIf(partition_id || '=' || toString(expiry), filled AND expiry < 0xFFFFFFFF), ',') AS expiries
           FROM (SELECT partition_id, %2$s AS highest, sum(rows) > 0 AS filled,
                   maxIf(multiIf(cancels OR has_lightweight_delete, 0, ttl > 0, ttl, 0xFFFFFFFF), rows > 0) AS expiry
                 FROM system.parts WHERE %1$s AND active GROUP BY partition_id)) p
        """
        .formatted(table.filter(), HIGHEST_BLOCK, TableEngine.CANCELS_ROWS);
  }

  private static TableFingerprint of(TableName table, List<List<String>> rows) {
    if (rows.isEmpty()) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          "The table " + table + " was dropped or renamed during the load",
          "Create it, and run the statement again");
    }
    List<String> row = rows.get(0);
    Map<String, Long> blocks = numbers(row.get(2));
    return new TableFingerprint(
        row.get(0),
        row.get(1),
        blocks.values().stream().reduce(0L, Math::max),
        blocks,
        Long.parseLong(row.get(3)),
        numbers(row.get(4)),
        Long.parseLong(row.get(5)));
  }

  private static Map<String, Long> numbers(String byPartition) {
    return Map.copyOf(
        Maps.transformValues(
            Splitter.on(',').omitEmptyStrings().withKeyValueSeparator('=').split(byPartition),
            Long::valueOf));
  }
}
