package io.floe.ledger.clickhouse;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.ledger.Intent;
import io.floe.ledger.RunRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
      int purged = 0;
      for (List<String> some : Lists.partition(ids, RUNS_AT_ONCE)) {
        entries.cancellation().check();
        purged += remove(due(some, moment), lease);
      }
      emptyKeeper();
      return purged;
    }
  }

  /** By run id. The records are read last, so that a run which has ended has them all. */
  private Map<String, Collection<RunRecord>> due(List<String> runIds, Instant moment) {
    LiveEntries live = entries.live(List.of());
    List<RunRecord> records = new StoredRuns(entries).records(runIds);
    Set<String> unsettled = live.intents().stream().map(Intent::runId).collect(toSet());
    return Maps.filterValues(
        Multimaps.index(records, RunRecord::runId).asMap(),
        run ->
            run.stream()
                .allMatch(
                    record ->
                        record.hasFinishedBefore(moment)
                            && !live.lives(record.lease())
                            && !unsettled.contains(record.runId())));
  }

  private int remove(Map<String, Collection<RunRecord>> runs, Lease lease) {
    if (runs.isEmpty()) {
      return 0;
    }
    new RejectTable(entries)
        .deleteRuns(Set.copyOf(runs.keySet()), new OutstandingEntries(entries).lists());
    List<Change> changes = new ArrayList<>();
    runs.forEach(
        (runId, records) -> {
          records.forEach(
              record -> changes.add(Change.remove(StoredRuns.keyOf(runId, record.entity()))));
          changes.add(Change.remove(Kind.RUN.key(runId)));
        });
    lease.write(changes);
    return runs.size();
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
