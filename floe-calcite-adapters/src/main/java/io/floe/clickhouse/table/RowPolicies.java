package io.floe.clickhouse.table;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.TableName;
import java.util.Map;

/** Finds out whether a row policy hides rows of a MergeTree table from the connection's user. */
public final class RowPolicies {
  private static final Map<String, String> EVERY_ROW =
      Map.of("apply_deleted_mask", "0", "apply_mutations_on_fly", "0", "final", "0");

  private RowPolicies() {}

  /** Merges lower the total and inserts raise it, so it is read before and after. */
  public static boolean hideRows(
      ClickHouseServer server, TableName table, Cancellation cancellation) {
    String total = "SELECT ifNull(total_rows, 0) FROM system.tables WHERE " + table.filter();
    long totalBefore = Long.parseLong(server.row(total, cancellation).get(0));
    long visible =
        Long.parseLong(
            server
                .retrying(
                    cancellation,
                    () ->
                        server.work(
                            "SELECT count() FROM " + table.sql(),
                            server.features().thoseKnown(EVERY_ROW, cancellation),
                            cancellation))
                .get(0)
                .get(0));
    return visible < totalBefore
        && visible < Long.parseLong(server.row(total, cancellation).get(0));
  }
}
