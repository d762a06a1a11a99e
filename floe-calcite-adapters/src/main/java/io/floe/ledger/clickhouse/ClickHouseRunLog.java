package io.floe.ledger.clickhouse;

import com.google.common.base.Stopwatch;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.config.FloeConfig;
import io.floe.ledger.EntityLog;
import io.floe.ledger.Intent;
import io.floe.ledger.Ledger;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.RunLog;
import io.floe.ledger.RunRecord;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredWatermark;
import io.floe.ledger.TargetId;
import io.floe.ledger.WatermarkState;
import io.floe.ledger.file.ReportFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One statement's changes to the ledger in ClickHouse, all under its lease. */
final class ClickHouseRunLog implements RunLog {
  /** What was read so lately is not read again to look for leftovers. */
  private static final Duration RECENT = Duration.ofSeconds(1);

  private final String id;
  private final Entries entries;
  private final Optional<ReportFiles> reports;
  private final FloeConfig.Header config;
  private final Lease lease;
  private final Turns turns;
  private final StagingNotes staging;
  private final Set<String> entities = new LinkedHashSet<>();
  private @Nullable Instant startedAt;

  /** What was read with the claim of the run's id, until a turn or an intent outdates it. */
  private volatile Optional<Seen> atTheStart = Optional.empty();

  private record Seen(LiveEntries live, Stopwatch since) {}

  ClickHouseRunLog(
      String id, Entries entries, Optional<ReportFiles> reports, FloeConfig.Header config) {
    this.id = id;
    this.entries = entries;
    this.reports = reports;
    this.config = config;
    this.lease = new Lease(id, entries);
    this.turns = new Turns(lease, entries);
    this.staging = new StagingNotes(lease);
  }

  @Override
  public String lease() {
    return lease.id();
  }

  @Override
  public void checkLives() {
    lease.check();
  }

  @Override
  public synchronized EntityLog open(RunRecord record) {
    try (Cleanup claim = new Cleanup()) {
      if (startedAt == null) {
        reports.ifPresent(ReportFiles::checkWritable);
        LiveEntries seen = claim.own(turns.awaitRunId(id)).seen();
        if (!seen.of(Kind.RUN).isEmpty()) {
          throw Ledger.idTaken(id);
        }
        atTheStart = Optional.of(new Seen(seen, Stopwatch.createStarted()));
        startedAt = record.startedAt();
      }
      ClickHouseEntityLog log =
          new ClickHouseEntityLog(record, lease, new RejectTable(entries), reports);
      entities.add(record.entity());
      lease.defer(
          List.of(
              log.change(),
              new StoredRuns.Head(StoredJson.FORMAT_VERSION, id, startedAt, List.copyOf(entities))
                  .change()));
      return log;
    }
  }

  @Override
  public void together(Runnable writes) {
    lease.together(writes);
  }

  @Override
  public AutoCloseable awaitTurn(TargetId target, Cancellation cancellation) {
    Turns.Turn turn = turns.awaitTable(target.table(), cancellation);
    atTheStart = Optional.empty();
    return turn;
  }

  @Override
  public void note(StagingRecord table) {
    staging.note(table);
  }

  @Override
  public void forget(StagingRecord table) {
    staging.forget(table);
  }

  @Override
  public void keep() {
    staging.keep();
  }

  @Override
  public void sweep(boolean thoroughly, Predicate<List<StagingRecord>> sweeper) {
    Collection<List<Entry>> due = StagingNotes.due(recent(), thoroughly);
    if (!due.isEmpty()) {
      // The sweeper must see every intent that those runs have stored.
      atTheStart = Optional.empty();
      due.forEach(notes -> staging.sweep(notes, sweeper));
    }
  }

  @Override
  public List<Intent> intents() {
    return recent().intents();
  }

  @Override
  public void storeIntent(Intent intent) {
    atTheStart = Optional.empty();
    lease.write(List.of(Change.put(Kind.INTENT.key(intent.id()), intent)));
  }

  @Override
  public void removeIntent(Intent intent) {
    atTheStart = Optional.empty();
    lease.write(List.of(Change.remove(Kind.INTENT.key(intent.id()))));
  }

  @Override
  public void settle(RunRecord record) {
    new StoredRuns(entries)
        .rejectsOf(record)
        .ifPresent(
            rejects -> lease.write(List.of(new StoredRuns.Recorded(record, rejects).change())));
  }

  @Override
  public void storeLoadKey(LoadKey key) {
    lease.write(List.of(Change.put(Kind.LOAD_KEY.key(key.id()), key)));
  }

  @Override
  public void storeWatermark(TargetId target, String entity, WatermarkState state) {
    lease.write(
        List.of(
            Change.put(
                Kind.WATERMARK.key(StoredWatermark.idOf(target, entity)),
                new StoredWatermark(target, entity, state))));
  }

  @Override
  public OutstandingLog outstanding() {
    return new OutstandingChanges(entries, lease, id);
  }

  @Override
  public synchronized void end(List<RunRecord> records) {
    try (Cleanup last = new Cleanup()) {
      last.own(() -> lease.end(staging.atTheEnd()));
      if (startedAt != null && !records.isEmpty()) {
        reports.ifPresent(files -> files.writeSummary(config, records));
      }
    }
  }

  private LiveEntries recent() {
    return atTheStart
        .filter(seen -> seen.since.elapsed().compareTo(RECENT) < 0)
        .map(Seen::live)
        .orElseGet(() -> turns.look(List.of()));
  }
}
