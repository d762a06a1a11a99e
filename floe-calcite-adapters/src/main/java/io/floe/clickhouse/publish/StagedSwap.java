package io.floe.clickhouse.publish;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.clickhouse.client.TableName;
import io.floe.clickhouse.merge.MergeSql;
import io.floe.clickhouse.table.TableFingerprint;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.config.WriteMode;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An overwrite or a merge that builds the target's next table, and swaps it in with one EXCHANGE
 * TABLES.
 */
final class StagedSwap extends StagedPublication {
  private final Cleanup tables = new Cleanup();
  private @Nullable TableFingerprint atTheStart;
  private @Nullable StagingTable next;

  StagedSwap(WriteRequest request, Context context, StagedRows staging) {
    super(request, context, staging);
    tables.own(staging::discard);
  }

  /** This early, since the source may be the target itself. */
  @Override
  public void begin() {
    atTheStart = TableFingerprint.of(server, target, context.cancellation());
  }

  @Override
  public void prepare() {
    if (staging.rows() > 0) {
      staging.verify();
    }
    if (request.mode() == WriteMode.OVERWRITE) {
      staging.compact();
      build(table -> staging.rows() == 0 ? List.of() : List.of(attachTo(table)));
    } else if (staging.rows() > 0) {
      merge().checkAllRowsAreVisible();
      countMerge();
      build(merge()::rebuild);
    }
  }

  @Override
  public void publish() {
    if (next == null) {
      commit.skip();
      return;
    }
    StagingTable built = next;
    commit.run(
        () -> {
          TableFingerprint old = TableFingerprint.of(server, target, context.cancellation());
          if (old.differsFrom(requireNonNull(atTheStart))) {
            throw new FloeException(
                ErrorCode.TARGET_CHANGED,
                "Another writer changed "
                    + target
                    + " during the load, and the swap would have undone that",
                "Run the statement again when nothing else writes to the table");
          }
          StagingRecord swappedOut = built.expectSwap(old);
          tables.own(() -> swappedOut.drop(server, context.warnings()));
          return new Commit.Attempt(
              "EXCHANGE TABLES " + built.name().sql() + " AND " + target.sql(),
              queryId -> settle(built, old));
        });
  }

  @Override
  public void discard() {
    tables.close();
  }

  /** A statement whose answer is lost may have run in part, so each try fills a new table. */
  private void build(Function<TableName, List<String>> filling) {
    next =
        server.retrying(
            context.cancellation(),
            () -> {
              StagingTable table = new StagingTable(request, context);
              tables.own(table::discard);
              table.create("");
              filling
                  .apply(table.name())
                  .forEach(sql -> server.work(sql, MergeSql.PINNED, context.cancellation()));
              return table;
            });
  }

  /** An EXCHANGE moves the UUIDs with the tables. */
  private TargetState settle(StagingTable built, TableFingerprint old) {
    built.fence();
    String uuid = TableFingerprint.of(server, target, new Cancellation()).uuid();
    return uuid.equals(built.uuid())
        ? TargetState.PUBLISHED
        : uuid.equals(old.uuid()) ? TargetState.UNTOUCHED : TargetState.UNKNOWN;
  }
}
