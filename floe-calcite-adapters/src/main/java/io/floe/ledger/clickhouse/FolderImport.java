package io.floe.ledger.clickhouse;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Multimaps;
import io.floe.batch.Cleanup;
import io.floe.clickhouse.staging.StagingRecord;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.TargetState;
import io.floe.ledger.Intent;
import io.floe.ledger.LoadKey;
import io.floe.ledger.OutstandingRejects;
import io.floe.ledger.RejectReader;
import io.floe.ledger.RunRecord;
import io.floe.ledger.RunStatus;
import io.floe.ledger.StoredJson;
import io.floe.ledger.StoredWatermark;
import io.floe.ledger.file.FileLedger;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies a folder's ledger into ClickHouse, and leaves the folder as it is. Each thing that is
 * copied leaves a mark, so that it does not come back after it has been purged, settled or freed.
 */
final class FolderImport {
  private final FileLedger folder;
  private final Entries entries;
  private final Consumer<SQLWarning> warnings;
  private final Lease lease;
  private final Turns turns;
  private final RejectTable rejects;
  private final Set<String> leftOut = new HashSet<>();

  /** Its entry. No field is renamed or removed. */
  private record Mark(int formatVersion) {}

  FolderImport(FileLedger folder, Entries entries, Consumer<SQLWarning> warnings) {
    this.folder = folder;
    this.entries = entries;
    this.warnings = warnings;
    this.lease = new Lease("import", entries);
    this.turns = new Turns(lease, entries);
    this.rejects = new RejectTable(entries);
  }

  /** Returns the runs added. What keeps a load from happening twice comes first. */
  int run() {
    List<RunRecord> records = folder.records(folder.runIds());
    records.stream()
        .filter(record -> record.progress().status() == RunStatus.RUNNING)
        .findFirst()
        .ifPresent(
            record -> {
              throw new FloeException(
                  ErrorCode.REPORT_FAILED,
                  "Run %s is still writing %s".formatted(record.runId(), folder.root()),
                  "Import the folder once its runs have ended");
            });
    try (Cleanup held = new Cleanup()) {
      held.own(() -> lease.end(List.of()));
      held.own(turns.awaitHistory());
      eachNew(folder.loadKeys(), StoredJson::text, this::copy);
      eachNew(folder.watermarks().entrySet(), StoredJson::text, this::copy);
      int added =
          eachNew(
              Multimaps.index(records, RunRecord::runId).asMap().values(),
              run -> run.iterator().next().runId() + run.iterator().next().lease(),
              this::copy);
      eachNew(
          folder.outstanding().all().stream().flatMap(List::stream).toList(),
          OutstandingRejects.Part::id,
          this::copy);
      copyUnsettled();
      return added;
    }
  }

  /** Not those of a run that is left out, which would be settled by the other run's record. */
  private void copyUnsettled() {
    List<Intent> intents = folder.intents();
    Set<String> needed =
        intents.stream()
            .filter(intent -> leftOut.contains(intent.runId()))
            .flatMap(intent -> intent.steps().stream())
            .map(step -> step.source().uuid())
            .collect(toSet());
    eachNew(
        intents.stream().filter(intent -> !leftOut.contains(intent.runId())).toList(),
        Intent::id,
        (intent, turn) -> Optional.of(List.of(Change.put(Kind.INTENT.key(intent.id()), intent))));
    eachNew(
        folder.leftovers().stream()
            .filter(tables -> tables.stream().noneMatch(table -> needed.contains(table.uuid())))
            .toList(),
        StoredJson::text,
        FolderImport::notes);
  }

  /**
   * Returns how many were copied. The last function gives the changes that finish a copy, or
   * nothing if it is left out. A turn that it takes is held until they are written.
   */
  private <T> int eachNew(
      Collection<T> things,
      Function<T, String> identity,
      BiFunction<T, Cleanup, Optional<List<Change>>> copying) {
    Map<String, T> byMark = new LinkedHashMap<>();
    things.forEach(
        thing -> byMark.put(Kind.IMPORTED.key(StoredJson.digest(identity.apply(thing))), thing));
    entries.get(byMark.keySet()).forEach(mark -> byMark.remove(mark.key()));
    int copied = 0;
    for (Map.Entry<String, T> thing : byMark.entrySet()) {
      entries.cancellation().check();
      try (Cleanup turn = new Cleanup()) {
        Optional<List<Change>> changes = copying.apply(thing.getValue(), turn);
        if (changes.isPresent()) {
          lease.write(
              Stream.concat(
                      changes.get().stream(),
                      Stream.of(Change.put(thing.getKey(), new Mark(StoredJson.FORMAT_VERSION))))
                  .toList());
          copied++;
        }
      }
    }
    return copied;
  }

  /** Where both know a key, the ledger's word stands, unless the folder's says published. */
  private Optional<List<Change>> copy(LoadKey key, Cleanup turn) {
    turn.own(turns.awaitTable(key.table(), entries.cancellation()));
    String name = Kind.LOAD_KEY.key(key.id());
    LoadKey both =
        entries
            .get(name)
            .map(entry -> entry.as(LoadKey.class))
            .orElse(LoadKey.unused(key.table(), key.loadKey()));
    for (LoadKey.Use use : key.uses()) {
      if (both.lastUse(key.targetOf(use))
          .map(
              own ->
                  own.targetState() != TargetState.PUBLISHED
                      && use.targetState() == TargetState.PUBLISHED)
          .orElse(true)) {
        both = both.with(key.targetOf(use), use.runId(), use.targetState());
      }
    }
    return Optional.of(List.of(Change.put(name, both)));
  }

  private Optional<List<Change>> copy(Map.Entry<String, StoredWatermark> watermark, Cleanup turn) {
    turn.own(turns.awaitTable(watermark.getValue().table(), entries.cancellation()));
    String name = Kind.WATERMARK.key(watermark.getKey());
    return Optional.of(
        entries.get(name).isPresent()
            ? List.of()
            : List.of(Change.put(name, watermark.getValue())));
  }

  private Optional<List<Change>> copy(Collection<RunRecord> run, Cleanup turn) {
    RunRecord first = run.iterator().next();
    Optional<StoredRuns.Head> known =
        turn.own(turns.awaitRunId(first.runId())).seen().of(Kind.RUN).stream()
            .map(entry -> entry.as(StoredRuns.Head.class))
            .findFirst();
    if (known.filter(head -> !head.startedAt().equals(first.startedAt())).isPresent()) {
      leftOut.add(first.runId());
      warnings.accept(
          ErrorCode.RUN_NOT_IMPORTED.warning(
              "Run %s was not imported, since the ledger has another run of that id. It stays in %s."
                  .formatted(first.runId(), folder.root())));
      return Optional.empty();
    }
    List<Change> changes = new ArrayList<>();
    for (RunRecord record : run) {
      RejectTable.Appender list =
          rejects.appender(
              rejects.newList(record.runId()), record.entity(), record.target(), record.dryRun());
      try (RejectReader rows = folder.rejects(record)) {
        rows.forEachRemaining(list::add);
      }
      list.flush();
      changes.add(new StoredRuns.Recorded(record, list.list()).change());
    }
    changes.add(
        new StoredRuns.Head(
                StoredJson.FORMAT_VERSION,
                first.runId(),
                first.startedAt(),
                run.stream().map(RunRecord::entity).toList())
            .change());
    return Optional.of(changes);
  }

  private Optional<List<Change>> copy(OutstandingRejects.Part part, Cleanup turn) {
    turn.own(turns.awaitTable(part.table(), entries.cancellation()));
    try (RejectReader rows = folder.outstanding().read(part)) {
      new OutstandingChanges(entries, lease, part.runId()).store(part, rows);
    }
    return Optional.of(List.of());
  }

  /** Under a lease that never lived, so that the next load sweeps them. */
  private static Optional<List<Change>> notes(List<StagingRecord> tables, Cleanup turn) {
    String dead = UUID.randomUUID().toString();
    return Optional.of(
        IntStream.range(0, tables.size())
            .mapToObj(
                place ->
                    new StagingNotes.Note(
                            StoredJson.FORMAT_VERSION, dead, place, tables.get(place), false)
                        .change())
            .toList());
  }
}
