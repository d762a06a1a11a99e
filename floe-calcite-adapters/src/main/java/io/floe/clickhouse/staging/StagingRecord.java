package io.floe.clickhouse.staging;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.ServerAddress;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.error.ErrorCode;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger keeps of a staging table, so that a later load can drop it. It is stored, so no
 * field is renamed or removed.
 *
 * @param server as in {@link ServerAddress}, and so is pinned
 * @param name the last name that it was to have
 * @param before for a table that is swapped out, how it stood; null for a table of the load's own
 */
public record StagingRecord(
    String url,
    @Nullable String server,
    boolean pinned,
    TableName name,
    String uuid,
    @Nullable TableFingerprint before) {
  public static final String PREFIX = "_floe_staging_";

  /** No table of such a name is ever dropped. */
  private static final String KEPT = PREFIX + "kept_";

  /** With a name that no table has yet. */
  static StagingRecord beside(TableName table, ServerAddress address, String uuid) {
    return new StagingRecord(
        address.url(), address.server(), address.pinned(), freshName(table), uuid, null);
  }

  /** Drops what a run that has ended left on this server. */
  public static void sweep(
      List<StagingRecord> leftovers, ClickHouseServer server, Consumer<SQLWarning> warnings) {
    leftovers.forEach(leftover -> leftover.reattach(server));
    Lists.reverse(leftovers).forEach(leftover -> leftover.drop(server, warnings));
    dropBranches(leftovers, server);
  }

  /** Comes after their models are dropped, so that no more can be made. */
  static void dropBranches(List<StagingRecord> models, ClickHouseServer server) {
    server
        .tidy(
            models.stream()
                .map(
                    model ->
                        "(database = %s AND startsWith(name, %s))"
                            .formatted(
                                Sql.text(model.name.database()), Sql.text(model.branchPrefix())))
                .collect(joining(" OR ", "SELECT database, name FROM system.tables WHERE ", "")))
        .forEach(row -> drop(server, new TableName(row.get(0), row.get(1))));
  }

  /**
   * A copy of this table for one attempt at a task. The ledger has no note of it, and finds it by
   * its name.
   */
  StagingRecord branch() {
    String own = UUID.randomUUID().toString();
    return new StagingRecord(
        url, server, pinned, name.sibling(branchPrefix() + own.replace("-", "")), own, null);
  }

  public ServerAddress address() {
    return new ServerAddress(url, server, pinned);
  }

  /** The same table under a name that none has yet. */
  public StagingRecord renamed() {
    return new StagingRecord(url, server, pinned, freshName(name), uuid, before);
  }

  /** The table that will have this one's name once the two are swapped. */
  StagingRecord swappedWith(TableFingerprint old) {
    return new StagingRecord(url, server, pinned, name, old.uuid(), old);
  }

  /** Its name now. Absent if it is gone, has become a target, or is kept for the user. */
  public Optional<TableName> find(ClickHouseServer on) {
    return on
        .tidy(
            "SELECT name FROM system.tables WHERE database = %s AND uuid = %s AND startsWith(name, %s) AND NOT startsWith(name, %s)"
                .formatted(
                    Sql.text(name.database()), Sql.text(uuid), Sql.text(PREFIX), Sql.text(KEPT)))
        .stream()
        .map(row -> name.sibling(row.get(0)))
        .findFirst();
  }

  /** Whether that user may rename and drop such a table. One who may not would take it for gone. */
  public boolean isInReachOf(ClickHouseServer on, Cancellation cancellation) {
    return on.allows(
        "RENAME TABLE IF EXISTS " + freshName(name).sql() + " TO " + freshName(name).sql(),
        cancellation);
  }

  /** A run may have ended between the two halves of {@link #awaitQueries}. */
  public void reattach(ClickHouseServer on) {
    on.queryIfAllowed("ATTACH TABLE IF NOT EXISTS " + name.sql(), new Cancellation());
  }

  /** Leaves the table to the user, under the name that it returns. Absent if it is gone. */
  public Optional<TableName> keep(ClickHouseServer on) {
    TableName kept = name.sibling(KEPT + uuid.replace("-", ""));
    find(on).ifPresent(found -> rename(on, found, kept));
    return Optional.of(kept)
        .filter(table -> !on.tidy("SELECT 1 FROM system.tables WHERE " + table.filter()).isEmpty());
  }

  public static void rename(ClickHouseServer on, TableName table, TableName to) {
    on.query("RENAME TABLE IF EXISTS " + table.sql() + " TO " + to.sql(), new Cancellation());
  }

  /** Returns once every query that had begun on the table has ended. */
  public static void awaitQueries(ClickHouseServer on, TableName table) {
    // If the DETACH is repeated it returns at once, but the ATTACH then fails while a query runs.
    on.retrying(
        new Cancellation(),
        () -> {
          on.once("DETACH TABLE IF EXISTS " + table.sql() + " SYNC");
          return on.once("ATTACH TABLE IF NOT EXISTS " + table.sql());
        });
  }

  /** Finds the table by its UUID, and leaves it if it holds another writer's rows. */
  void drop(ClickHouseServer on, Consumer<SQLWarning> warnings) {
    Optional<TableName> table = find(on);
    if (table.isPresent() && before != null && wasChanged(on, table.get(), before)) {
      warnings.accept(
          ErrorCode.OLD_TABLE_KEPT.warning(
              "Another writer changed a target while it was being swapped, so its old table is kept as "
                  + table.get()
                  + ". Copy what you need from it, then drop it."));
    } else {
      table.ifPresent(found -> drop(on, found));
    }
  }

  static void drop(ClickHouseServer on, TableName table) {
    Map<String, String> anySize =
        on.features().thoseChangeable(Map.of("max_table_size_to_drop", "0"), new Cancellation());
    on.tidy(
        "DROP TABLE IF EXISTS "
            + table.sql()
            + " SYNC"
            + (anySize.isEmpty() ? "" : " SETTINGS max_table_size_to_drop = 0"));
  }

  private static boolean wasChanged(ClickHouseServer on, TableName table, TableFingerprint before) {
    // An insert that began before the swap still goes into the old table.
    awaitQueries(on, table);
    return TableFingerprint.of(on, table, new Cancellation()).differsFrom(before);
  }

  private String branchPrefix() {
    return PREFIX + uuid.replace("-", "") + "_";
  }

  private static TableName freshName(TableName beside) {
    return beside.sibling(PREFIX + UUID.randomUUID().toString().replace("-", ""));
  }
}
