package io.floe.clickhouse.publish;

import io.floe.batch.Batch;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.clickhouse.merge.MergeRows;
import io.floe.clickhouse.probe.KeyBuffer;
import io.floe.clickhouse.probe.KeyProbe;
import io.floe.clickhouse.table.Partitions;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.WriteRequest;

/**
 * Holds a dry run to {@code max_deleted_ratio}. With no staging table, it counts the target's rows
 * whose keys the source has.
 */
final class MissingKeyCount implements AutoCloseable {
  private final WriteRequest request;
  private final Cancellation cancellation;
  private final KeyBuffer keys;
  private long present;

  MissingKeyCount(WriteRequest request, Execution execution) {
    KeyProbe probe = new KeyProbe(request, Partitions.NONE, execution);
    this.request = request;
    this.cancellation = execution.cancellation();
    this.keys =
        new KeyBuffer(
            request,
            request.key(),
            execution,
            (columns, held) ->
                present += probe.countWith(MergeRows.isCurrent(request), columns, held));
  }

  synchronized void addRows(Batch rows) {
    keys.add(rows);
  }

  synchronized void addKeys(Batch more) {
    keys.addKeys(more);
  }

  /** How many of the target's rows have one of the keys so far. */
  synchronized long present() {
    keys.flush();
    return present;
  }

  synchronized void addPresent(long rows) {
    present += rows;
  }

  synchronized void check() {
    long rows =
        Long.parseLong(
            request
                .server()
                .row(
                    "SELECT count() FROM %s WHERE %s"
                        .formatted(StoredRows.of(request.target()), MergeRows.isCurrent(request)),
                    cancellation)
                .get(0));
    request.merge().deletes().check(rows - present(), rows);
  }

  @Override
  public synchronized void close() {
    keys.close();
  }
}
