package io.floe.clickhouse.publish;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.error.ErrorCode;
import java.sql.SQLWarning;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of a staging table, so that a later load can drop it. It is stored, so no
 * field is renamed or removed.
 *
 * @param name the last name that it was to have
 * @param before for a target that is swapped out, how it stood; null for a table of the load's own
 */
public record StagingRecord(
    String url, TableName name, String uuid, @Nullable TableFingerprint before) {
  public boolean isOn(ClickHouseServer server) {
    return url.equals(server.config().url().toString());
  }

  /** Drops what a run that has ended left on this server. */
  public static void sweep(
      List<StagingRecord> leftovers, ClickHouseServer server, Consumer<SQLWarning> warnings) {
    // A run may have ended between the two halves of waiting for a table's queries.
    leftovers.forEach(
        leftover ->
            server.queryIfAllowed(
                "ATTACH TABLE IF NOT EXISTS " + leftover.name.sql(), new Cancellation()));
    leftovers.forEach(leftover -> leftover.drop(server, warnings));
  }

  /**
   * Finds the table by its UUID, and leaves it if it has become a target, or holds another writer's
   * rows.
   */
  void drop(ClickHouseServer server, Consumer<SQLWarning> warnings) {
    for (List<String> row :
        server.tidy(
            "SELECT name FROM system.tables WHERE database = %s AND uuid = %s AND startsWith(name, %s)"
                .formatted(
                    Sql.text(name.database()), Sql.text(uuid), Sql.text(StagingTable.PREFIX)))) {
      TableName table = name.sibling(row.get(0));
      if (before != null && wasChanged(server, table, before)) {
        warnings.accept(
            ErrorCode.OLD_TABLE_KEPT.warning(
                "Another writer changed a target while it was being swapped, so its old table is"
                    + " kept as "
                    + table
                    + ". Copy what you need from it, then drop it."));
      } else {
        StagingTable.drop(server, table);
      }
    }
  }

  private static boolean wasChanged(
      ClickHouseServer server, TableName table, TableFingerprint before) {
    // An insert that began before the swap still goes into the old table.
    StagingTable.awaitQueries(server, table);
    return TableFingerprint.of(server, table, new Cancellation()).differsFrom(before);
  }
}
