package io.floe.ledger.clickhouse;

import io.floe.batch.Cancellation;
import io.floe.clickhouse.client.Sql;
import io.floe.config.FloeConfig;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredWatermark;
import io.floe.ledger.TargetId;
import io.floe.ledger.TaskLog;
import io.floe.ledger.WatermarkState;
import io.floe.ledger.file.FileLedger;
import io.floe.ledger.file.ReportFiles;
import java.nio.file.Path;
import java.sql.SQLWarning;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The ledger in a ClickHouse database, as one statement sees it. */
public final class ClickHouseLedger implements Ledger {
  private final LedgerDatabase database;
  private final Optional<ReportFiles> reports;
  private final Entries entries;
  private final StoredRuns runs;

  /**
   * @param reportPath the folder for Floe's reports
   * @param cancellation the statement's, which is cancelled if its run loses its lease
   */
  public ClickHouseLedger(
      LedgerDatabase database, Optional<Path> reportPath, Cancellation cancellation) {
    this.database = database;
    this.reports = reportPath.map(ReportFiles::new);
    this.entries = new Entries(database, cancellation);
    this.runs = new StoredRuns(entries);
  }

  @Override
  public void checkWritable() {
    reports.ifPresent(ReportFiles::checkWritable);
    entries.request(
        "write",
        () -> {
          database.checkWritable(entries.cancellation());
          return true;
        });
  }

  @Override
  public void checkUnused(String runId) {
    if (entries.get(Kind.RUN.key(runId)).isPresent()) {
      throw Ledger.idTaken(runId);
    }
  }

  @Override
  public RunLog newRun(String id, FloeConfig.Header config) {
    return new ClickHouseRunLog(id, entries, reports, config);
  }

  @Override
  public TaskLog taskLog(String place) {
    return new ClickHouseTaskLog(
        new RejectTable(entries), StoredJson.parse(place, ClickHouseTaskLog.Place.class));
  }

  @Override
  public List<String> runIds() {
    return runs.ids(Instant.MAX);
  }

  @Override
  public List<RunRecord> records(Collection<String> runIds) {
    return runs.records(runIds);
  }

  @Override
  public RejectReader rejects(RunRecord record) {
    boolean mayHaveAny = record.progress().status().compareTo(RunStatus.REJECTED) <= 0;
    return new RejectTable(entries).read(mayHaveAny ? runs.rejectsOf(record) : Optional.empty());
  }

  @Override
  public OutstandingRejects outstanding() {
    return new OutstandingEntries(entries);
  }

  @Override
  public Instant now() {
    return entries.request(
        "read",
        () ->
            Entries.instant(
                database
                    .connection()
                    .row("SELECT toUnixTimestamp64Micro(now64(6))", entries.cancellation())
                    .get(0)));
  }

  @Override
  public int purge(Instant before, Cancellation cancellation) {
    // With a cancellation of its own, since a purge that loses its lease must not fail the load
    // before it.
    return new Purge(new Entries(database, cancellation.child())).before(before);
  }

  @Override
  public int importFolder(Path folder, Consumer<SQLWarning> warnings) {
    return new FolderImport(new FileLedger(folder), entries, warnings).run();
  }

  @Override
  public boolean deadRunsMayWake() {
    return true;
  }

  @Override
  public LoadKey loadKey(String table, String key) {
    LoadKey unused = LoadKey.unused(table, key);
    return entries
        .get(Kind.LOAD_KEY.key(unused.id()))
        .map(entry -> entry.as(LoadKey.class))
        .orElse(unused);
  }

  @Override
  public String locationOf(LoadKey key) {
    return rowOf(Kind.LOAD_KEY.key(key.id()));
  }

  @Override
  public String locationOf(Intent intent) {
    return rowOf(Kind.INTENT.key(intent.id()));
  }

  @Override
  public WatermarkState watermark(TargetId target, String entity) {
    return entries
        .get(Kind.WATERMARK.key(StoredWatermark.idOf(target, entity)))
        .map(entry -> entry.as(StoredWatermark.class).state())
        .orElse(WatermarkState.NONE);
  }

  private String rowOf(String key) {
    return entries.read(tables -> List.of(tables.entries(key.startsWith(Kind.LIVE)))).stream()
        .map(
            table -> "its entry, with DELETE FROM " + table.sql() + " WHERE key = " + Sql.text(key))
        .findFirst()
        .orElse(key);
  }
}
