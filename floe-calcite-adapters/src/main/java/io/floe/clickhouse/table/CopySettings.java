package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import java.util.HashMap;
import java.util.Map;

/** The settings of an INSERT that copies rows from one table to another inside ClickHouse. */
public final class CopySettings {
  /** Stored values are copied and not computed again, and no row is dropped or brought back. */
  private static final Map<String, String> PINNED =
      Map.of(
          "insert_allow_materialized_columns", "1",
          "apply_mutations_on_fly", "1",
          "insert_deduplicate", "0",
          "deduplicate_insert", "disable",
          "deduplicate_insert_select", "disable",
          "async_insert", "0");

  private static final Map<String, String> ROOM_FOR_PARTITIONS =
      Map.of("max_partitions_per_insert_block", "0", "max_query_size", String.valueOf(64 << 20));

  private CopySettings() {}

  /** Those go over the given ones. */
  public static Map<String, String> over(
      Map<String, String> given, ClickHouseServer server, Cancellation cancellation) {
    Map<String, String> settings = new HashMap<>(given);
    settings.putAll(server.features().thoseChangeable(ROOM_FOR_PARTITIONS, cancellation));
    settings.putAll(server.features().thoseKnown(PINNED, cancellation));
    return settings;
  }
}
