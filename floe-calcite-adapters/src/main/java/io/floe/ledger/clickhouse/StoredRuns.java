package io.floe.ledger.clickhouse;

import com.google.common.collect.Comparators;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Reads the entries of runs. Each run has one that lists its entities, so that all can be found by
 * their keys.
 */
record StoredRuns(Entries entries) {
  /** A run's own entry. It is stored, so no field is renamed or removed. */
  record Head(int formatVersion, String runId, Instant startedAt, List<String> entities) {
    Change change() {
      return Change.put(Kind.RUN.key(runId), this);
    }
  }

  /** An entity's. Likewise. */
  record Recorded(int formatVersion, RunRecord record, RejectList rejects) {
    Recorded(RunRecord record, RejectList rejects) {
      this(StoredJson.FORMAT_VERSION, record, rejects);
    }

    Change change() {
      return Change.put(keyOf(record.runId(), record.entity()), this);
    }
  }

  static String keyOf(String runId, String entity) {
    return Kind.RECORD.key(runId, StoredJson.digest(entity));
  }

  /** Of the runs that started before that moment. */
  List<String> ids(Instant before) {
    return entries
        .all(
            Kind.RUN,
            "toUnixTimestamp(parseDateTimeBestEffort(JSONExtractString(value, 'started_at'))) <= "
                + before.getEpochSecond())
        .stream()
        .map(entry -> entry.as(Head.class).runId())
        .toList();
  }

  /**
   * The leases are read first, so that a record which still says running has no outcome to come.
   */
  List<RunRecord> records(Collection<String> runIds) {
    if (runIds.isEmpty()) {
      return List.of();
    }
    LiveEntries live = entries.live(runIds.stream().map(Kind.RUN::key).distinct().toList());
    List<String> keys =
        live.of(Kind.RUN).stream()
            .map(entry -> entry.as(Head.class))
            .flatMap(head -> head.entities.stream().map(entity -> keyOf(head.runId, entity)))
            .toList();
    return entries.get(keys).stream()
        .map(
            entry -> {
              RunRecord record = entry.as(Recorded.class).record;
              return record.progress().status() != RunStatus.RUNNING || live.lives(record.lease())
                  ? record
                  : record.died(Comparators.max(entry.writtenAt(), record.startedAt()));
            })
        .sorted(Comparator.comparing(RunRecord::startedAt))
        .toList();
  }

  /** Absent once the run is purged. */
  Optional<RejectList> rejectsOf(RunRecord record) {
    return entries
        .get(keyOf(record.runId(), record.entity()))
        .map(entry -> entry.as(Recorded.class).rejects);
  }
}
