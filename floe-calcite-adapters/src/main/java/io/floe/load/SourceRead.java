package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.clickhouse.probe.KeyProbe;
import io.floe.clickhouse.publish.Publication;
import io.floe.clickhouse.table.Partitions;
import io.floe.config.WriteMode;
import io.floe.gate.FilteredStream;
import io.floe.gate.IncrementalFilter;
import io.floe.gate.KeyColumns;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.rule.CastBatch;
import io.floe.gate.rule.Tally;
import io.floe.ledger.OutstandingLog;
import io.floe.ledger.OutstandingRejects;
import io.floe.load.plan.LoadPlan;
import io.floe.load.probe.ProbedKeys;
import io.floe.load.task.StageFindings;
import io.floe.type.Cell;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides which of its source's rows a load reads: all, those from its watermark on, those of its
 * outstanding rejects, or both of the last two. It tells the publication which other keys the
 * source has, and the ledger which rejects are no longer outstanding.
 */
final class SourceRead implements AutoCloseable {
  private final LoadPlan plan;
  private final Publication publication;
  private final Tally tally;
  private final Execution execution;
  private final OutstandingKeys outstanding;
  private final Optional<IncrementalFilter> filter;
  private final Optional<Cell> start;
  private final boolean onlyReplays;
  private final boolean replays;
  private final boolean deletes;

  /** The load has its table's turn, unless it is a dry run. The start is its least watermark. */
  SourceRead(
      LoadPlan plan,
      Optional<Cell> start,
      OutstandingRejects ledger,
      Publication publication,
      Tally tally,
      Execution execution) {
    this.plan = plan;
    this.publication = publication;
    this.tally = tally;
    this.execution = execution;
    this.onlyReplays = plan.purpose() == LoadPlan.Purpose.REPLAY;
    this.filter =
        plan.increment()
            .map(
                increment ->
                    new IncrementalFilter(
                        plan.contract(), increment.column(), execution.allocator()));
    this.start = start.filter(any -> !onlyReplays);
    this.replays =
        onlyReplays || (this.start.isPresent() && plan.identity().entity().orElseThrow().replays());
    this.deletes = plan.request().merge().deletes().areApplied();
    this.outstanding = new OutstandingKeys(plan, ledger, execution);
  }

  BatchStream open() {
    if (onlyReplays && outstanding.isEmpty()) {
      return new RowBatcher(List.of(), Collections.emptyIterator(), () -> {}, execution);
    }
    Optional<List<Map<String, String>>> keys =
        replays ? outstanding.listed() : Optional.of(List.of());
    return isWhole() || keys.isEmpty()
        ? plan.rows().all(execution)
        : plan.rows().some(start, keys.get(), execution);
  }

  /**
   * Without the rows that were not asked for, and those that an append has loaded before. The
   * stream owns its input.
   */
  BatchStream wanted(BatchStream input) {
    BatchStream asked = isWhole() ? input : FilteredStream.of(input, this::unwanted);
    return filter.isPresent()
            && plan.identity().mode() == WriteMode.APPEND
            && !plan.request().target().isNew()
        ? filter
            .get()
            .notIn(
                new ProbedKeys(new KeyProbe(plan.request(), Partitions.NONE, execution)),
                tally,
                asked)
        : asked;
  }

  /** As {@link io.floe.gate.RejectListener#judged}. */
  void judged(CastBatch batch, BitSet rejected) {
    if (replays) {
      BitSet replayed = outsideTheWindow(batch.asRead());
      int rows = replayed.cardinality();
      replayed.and(rejected);
      tally.addReplayed(rows, replayed.cardinality());
    }
    if (!looksForAllOutstanding() && !outstanding.isEmpty()) {
      outstanding.meet(KeyColumns.of(plan.contract(), batch));
    }
    if (deletes && !rejected.isEmpty()) {
      KeyColumns.of(plan.contract(), batch).send(rejected, publication::keep);
    }
  }

  /** Comes after the rows, so that a key which is inserted meanwhile is never taken for missing. */
  void readOtherKeys() {
    if (!listsKeys()) {
      return;
    }
    List<ColumnMapping> key =
        plan.keyMappings().stream()
            .map(mapping -> mapping.at(plan.keyMappings().indexOf(mapping)))
            .toList();
    StageTask.drain(
        "keys",
        StageTask.guarded(plan, () -> plan.rows().keys(execution)),
        execution,
        batch ->
            KeyColumns.cast(
                key,
                batch,
                execution.allocator(),
                keys -> {
                  keys.send(keys.usable(), publication::keep);
                  if (!looksForAllOutstanding()) {
                    outstanding.findPresent(keys);
                  }
                  return true;
                }));
  }

  /** Once it is read. */
  Map<String, StageFindings.Sightings> sightings() {
    return looksForAllOutstanding() ? Map.of() : outstanding.sightings(listsKeys());
  }

  void published(OutstandingLog log, StageFindings findings) {
    if (looksForAllOutstanding()) {
      outstanding.resolveAll(log);
    } else {
      outstanding.resolve(log, findings.outstanding());
    }
  }

  @Override
  public void close() {
    outstanding.close();
  }

  private boolean isWhole() {
    return start.isEmpty() && !onlyReplays;
  }

  private boolean listsKeys() {
    return deletes && !isWhole();
  }

  /** Then each was accepted, rejected anew, or is gone. */
  private boolean looksForAllOutstanding() {
    return plan.purpose() != LoadPlan.Purpose.INSERT
        && (isWhole() || replays)
        && !plan.rows().varies();
  }

  private BitSet unwanted(Batch batch) {
    BitSet rows = outsideTheWindow(batch);
    if (replays && !rows.isEmpty() && !outstanding.isEmpty()) {
      rows.andNot(
          KeyColumns.cast(
              plan.keyMappings(), batch, execution.allocator(), outstanding::rowsAmong));
    }
    return rows;
  }

  private BitSet outsideTheWindow(Batch batch) {
    if (start.isPresent()) {
      return filter.orElseThrow().rowsBefore(start.get(), batch);
    }
    BitSet all = new BitSet();
    all.set(0, batch.rows());
    return all;
  }
}
