package io.floe.clickhouse.publish;

import com.google.common.collect.Sets;
import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.ClickHouseServer;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.commit.Step;
import io.floe.clickhouse.staging.PartitionSql;
import io.floe.clickhouse.staging.StagedRows;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.clickhouse.staging.StagingTables;
import io.floe.clickhouse.table.CopySettings;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.Replicas;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.TargetTable;
import io.floe.clickhouse.view.Deduplication;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes the step that gives one table new rows for all its partitions, or for some. To be swapped,
 * the next table gets the partitions that stay as links to their files, so none is rewritten.
 */
final class TableReplacement {
  private final ClickHouseServer server;
  private final TargetTable table;
  private final boolean swaps;
  private final boolean mayBeFinishedLater;
  private final StagingTables tables;
  private final Cancellation cancellation;
  private final TableFingerprint before;
  private @Nullable StagingRecord newRows;
  private @Nullable StagingRecord twin;

  /** From now on, the table must not change. */
  TableReplacement(
      ClickHouseServer server,
      TargetTable table,
      boolean swaps,
      boolean mayBeFinishedLater,
      StagingTables tables,
      Cancellation cancellation) {
    this.server = server;
    this.table = table;
    this.swaps = swaps;
    this.mayBeFinishedLater = mayBeFinishedLater;
    this.tables = tables;
    this.cancellation = cancellation;
    this.before = Replicas.fingerprint(server, table, cancellation);
  }

  TableFingerprint before() {
    return before;
  }

  /** The table into which ClickHouse is to write the new rows. */
  StagingRecord newRows() {
    if (newRows == null) {
      // A twin that deduplicates could take equal blocks for one.
      newRows =
          swaps && Deduplication.of(server, table, cancellation).parts() == 0
              ? twin()
              : tables.holding(table, false);
    }
    return newRows;
  }

  /**
   * Whether partitions can stay as they are. A linked part would escape a mutation or a lightweight
   * update that is still to be applied to it.
   */
  boolean canKeepPartitions() {
    return !swaps
        || (!table.isChanged()
            && before.partitionIds().stream().noneMatch(id -> id.startsWith("patch-"))
            && server
                .queryIfAllowed(
                    "SELECT 1 FROM system.mutations WHERE NOT is_done AND " + table.name().filter(),
                    cancellation)
                .filter(List::isEmpty)
                .isPresent());
  }

  /**
   * Absent if there is nothing to do.
   *
   * @param rows {@link #newRows}, or a holding table; it has all the rows of those partitions
   */
  Optional<Step> with(StagingRecord rows, Partitions replaced) {
    if (!swaps) {
      long count = StagedRows.compacted(server, rows.name(), cancellation);
      Set<String> ids = new TreeSet<>(Sets.filter(before.partitionIds(), replaced::contains));
      ids.addAll(Partitions.filledIn(server, rows.name(), cancellation));
      return ids.isEmpty()
          ? Optional.empty()
          : Optional.of(Step.replace(table, rows, count, ids, before));
    }
    StagingRecord next = twin();
    List<String> filled =
        rows.equals(next) && replaced.isAll()
            ? List.of()
            : Partitions.filledIn(server, rows.name(), cancellation);
    if (!rows.equals(next)) {
      attach(rows.name(), filled);
    }
    List<String> staying =
        List.copyOf(
            Sets.difference(
                Sets.filter(before.partitionIds(), id -> !replaced.contains(id)),
                Set.copyOf(filled)));
    if (table.isChanged()) {
      copy(Partitions.of(staying));
      return Optional.of(swap());
    }
    if (!replaced.isAll() && !staying.isEmpty() && !canKeepPartitions()) {
      throw new FloeException(
          ErrorCode.TARGET_CHANGED,
          table.name()
              + " has a mutation or a lightweight update that is not applied yet, which its other partitions would lose",
          "Wait until system.mutations shows it done, or run ALTER TABLE with APPLY PATCHES, then run the statement again");
    }
    attach(table.name(), staying);
    return Optional.of(swap());
  }

  /** The step that adds the rows of a holding table to a table which is created or changed. */
  Step adding(StagingRecord rows) {
    copy(Partitions.of(before.partitionIds()));
    attach(rows.name(), Partitions.filledIn(server, rows.name(), cancellation));
    return swap();
  }

  private Step swap() {
    StagingRecord next = twin();
    if (table.isNew()) {
      tables.expectRename(next);
      return Step.create(table, next);
    }
    tables.expectSwap(next, before);
    boolean keepsCount =
        mayBeFinishedLater
            && table.engine().keepsValues()
            && !table.engine().isReplacing()
            && !table.hasTtl();
    return Step.exchange(
        table,
        next,
        keepsCount ? StagedRows.count(server, next.name(), cancellation) : null,
        before);
  }

  /** Parts with other columns cannot be linked, so their rows are written again. */
  private void copy(Partitions staying) {
    if (!staying.equals(Partitions.NONE)) {
      server.work(
          "INSERT INTO %s (%s) SELECT %2$s FROM %s WHERE %s"
              .formatted(
                  twin().name().sql(),
                  Sql.names(table.stored()),
                  StoredRows.of(table),
                  staying.filter()),
          CopySettings.over(Map.of("final", "0"), server, cancellation),
          cancellation);
    }
  }

  private StagingRecord twin() {
    if (twin == null) {
      twin = tables.twin(table);
    }
    return twin;
  }

  private void attach(TableName source, List<String> ids) {
    PartitionSql.attach(twin().name(), source, ids)
        .forEach(sql -> server.work(sql, Map.of(), cancellation));
  }
}
