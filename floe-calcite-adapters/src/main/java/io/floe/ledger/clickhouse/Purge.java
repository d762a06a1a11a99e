package io.floe.ledger.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.ledger.Intent;
import io.floe.ledger.RunRecord;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Removes old runs. Their rejects go first, so that a purge which stops half way leaves no rows
 * that nothing names.
 */
record Purge(Entries entries) {
  private static final int RUNS_AT_ONCE = 100;

  /** As {@link Ledger#purge}. */
  int before(Instant moment) {
    List<String> ids = new StoredRuns(entries).ids(moment);
    if (ids.isEmpty()) {
      return 0;
    }
    Lease lease = new Lease("purge", entries);
    try (Cleanup held = new Cleanup()) {
      held.own(() -> lease.end(List.of()));
      held.own(new Turns(lease, entries).awaitHistory());
      Map<String, Collection<RunRecord>> due = due(ids, moment);
      // Only now, since a run that has ended makes no more rejects outstanding.
      List<RejectList> outstanding =
          due.isEmpty() ? List.of() : new OutstandingEntries(entries).lists();
      for (List<String> some : Iterables.partition(due.keySet(), RUNS_AT_ONCE)) {
        entries.cancellation().check();
        new RejectTable(entries).deleteRuns(some, outstanding);
        lease.write(
            some.stream()
                .flatMap(runId -> removal(runId, requireNonNull(due.get(runId))))
                .toList());
      }
      emptyKeeper();
      return due.size();
    }
  }

  /** By run id. The records are read last, so that a run which has ended has them all. */
  private Map<String, Collection<RunRecord>> due(List<String> runIds, Instant moment) {
    LiveEntries live = entries.live(List.of());
    List<RunRecord> records = new StoredRuns(entries).records(runIds);
    Set<String> unsettled = live.intents().stream().map(Intent::runId).collect(toSet());
    return ImmutableMap.copyOf(
        Maps.filterValues(
            Multimaps.index(records, RunRecord::runId).asMap(),
            run ->
                run.stream()
                    .allMatch(
                        record ->
                            record.hasFinishedBefore(moment)
                                && !live.lives(record.lease())
                                && !unsettled.contains(record.runId()))));
  }

  private static Stream<Change> removal(String runId, Collection<RunRecord> records) {
    return Stream.concat(
            records.stream().map(record -> StoredRuns.keyOf(runId, record.entity())),
            Stream.of(Kind.RUN.key(runId)))
        .map(Change::remove);
  }

  /** In strict mode, an entry that is written meanwhile stays. */
  private void emptyKeeper() {
    entries.request(
        "purge",
        () ->
            entries
                .database()
                .find(new Cancellation())
                .filter(LedgerTables::inKeeper)
                .map(
                    tables ->
                        tables.once(
                            "ALTER TABLE " + tables.entries(false).sql() + " DELETE WHERE removed",
                            Map.of("keeper_map_strict_mode", "1"),
                            new Cancellation())));
  }
}
