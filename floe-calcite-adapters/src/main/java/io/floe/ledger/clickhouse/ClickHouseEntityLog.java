package io.floe.ledger.clickhouse;

import io.floe.batch.Cleanup;
import io.floe.batch.RejectedRow;
import io.floe.batch.Violation;
import io.floe.ledger.EntityLog;
import io.floe.ledger.RejectReader;
import io.floe.ledger.Report;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredReject;
import io.floe.ledger.file.ReportFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes one try of an entity's load. Its record names its list of rejects, so those of an earlier
 * try no longer count.
 */
final class ClickHouseEntityLog implements EntityLog {
  private final Lease lease;
  private final RejectTable table;
  private final Optional<ReportFiles> reports;
  private final RejectTable.Appender warned;
  private RejectTable.Appender rejected;
  private RunRecord last;

  /** Whether the stored record is known to name the list. */
  private boolean isListed;

  ClickHouseEntityLog(
      RunRecord record, Lease lease, RejectTable table, Optional<ReportFiles> reports) {
    this.last = record;
    this.lease = lease;
    this.table = table;
    this.reports = reports;
    this.rejected = newList();
    this.warned = newList();
  }

  /** The record as it stands. */
  Change change() {
    return new StoredRuns.Recorded(last, rejected.list()).change();
  }

  @Override
  public void reject(RejectedRow row) {
    rejected.add(StoredReject.of(row));
  }

  @Override
  public void warn(long index, List<Violation> errors) {
    warned.add(StoredReject.of(new RejectedRow(index, errors, Map.of())));
  }

  @Override
  public String placeForTasks() {
    return StoredJson.text(
        new ClickHouseTaskLog.Place(rejected.list(), last.entity(), last.target(), last.dryRun()));
  }

  @Override
  public void adopt(String handedOver) {
    ClickHouseTaskLog.HandedOver lists =
        StoredJson.parse(handedOver, ClickHouseTaskLog.HandedOver.class);
    Optional.ofNullable(lists.rejected()).ifPresent(rejected::addAll);
    Optional.ofNullable(lists.warned()).ifPresent(warned::addAll);
  }

  @Override
  public void discardRows() {
    rejected = newList();
    isListed = false;
    lease.defer(List.of(change()));
  }

  @Override
  public void flush() {
    rejected.flush();
    if (!isListed) {
      lease.write(List.of(change()));
      isListed = true;
    }
  }

  @Override
  public RejectReader rejectedRows() {
    return table.read(rejected.flushed());
  }

  @Override
  public RejectReader warnedRows() {
    return table.read(warned.flushed());
  }

  @Override
  public void write(RunRecord record, boolean durable) {
    last = record;
    try (Cleanup steps = new Cleanup()) {
      if (record.progress().status() == RunStatus.RUNNING) {
        rejected.flush();
      }
      // An outcome is stored even if the last rejects cannot be.
      steps.own(
          () -> {
            if (durable) {
              lease.write(List.of(change()));
            } else {
              lease.defer(List.of(change()));
            }
          });
      steps.own(rejected::flush);
    }
  }

  @Override
  public void writeProgress(RunRecord record) {
    write(record, false);
  }

  @Override
  public void write(Report report) {
    reports.ifPresent(files -> files.write(report));
  }

  @Override
  public void close() {}

  private RejectTable.Appender newList() {
    return table.appender(table.newList(last.runId()), last.entity(), last.target(), last.dryRun());
  }
}
