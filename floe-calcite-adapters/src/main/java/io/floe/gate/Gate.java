package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.Cell;
import io.floe.batch.CellReader;
import io.floe.batch.CellText;
import io.floe.batch.Column;
import io.floe.batch.RejectedRow;
import io.floe.batch.RowSelection;
import io.floe.batch.Violation;
import io.floe.config.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Holds one load's batches to its contract, in their order. One thread uses it at a time. */
public final class Gate implements AutoCloseable {
  private final Contract contract;
  private final Tally tally;
  private final Consumer<RejectedRow> rejects;
  private final BufferAllocator allocator;
  private final List<UniqueCheck> uniqueChecks;

  /** The rows of one batch that break one rule. */
  private record Finding(Violation violation, BitSet rows, boolean keepsOut) {}

  public Gate(
      Contract contract,
      TargetKeys targetKeys,
      Tally tally,
      Consumer<RejectedRow> rejects,
      BufferAllocator allocator) {
    this.contract = contract;
    this.tally = tally;
    this.rejects = rejects;
    this.allocator = allocator;
    this.uniqueChecks =
        contract.keys().stream()
            .map(key -> new UniqueCheck(contract, key, targetKeys, allocator))
            .toList();
  }

  /**
   * Returns the accepted rows in the target's types, after handing over the rejected ones. Throws
   * if the load must be aborted. The input stays the caller's to close.
   */
  public Batch pass(Batch input) {
    try (BatchBuilder scratch = new BatchBuilder();
        BatchBuilder accepted = new BatchBuilder()) {
      List<ColumnCast> casts =
          contract.feeds().stream()
              .map(feed -> ColumnCast.of(feed, input, scratch, allocator))
              .toList();
      List<Finding> findings = check(casts, input.rows());
      BitSet rejected = new BitSet();
      findings.stream().filter(Finding::keepsOut).forEach(finding -> rejected.or(finding.rows));
      reject(input, rejected, findings);
      count(input.rows(), rejected, findings, casts);
      if (contract.severity() == Severity.ABORT && !rejected.isEmpty()) {
        throw new FloeException(
            ErrorCode.LOAD_ABORTED,
            "The severity is abort, and rows broke the contract: " + Tally.describe(tally.errors()),
            "See them in floe.rejected and correct the source, or SET floe.severity = 'reject' to load the other rows");
      }
      rejected.flip(0, input.rows());
      RowSelection kept = new RowSelection(rejected);
      casts.forEach(cast -> accepted.addRows(cast.vector(), kept));
      return accepted.finish(kept.count());
    }
  }

  @Override
  public void close() {
    uniqueChecks.forEach(UniqueCheck::close);
  }

  private List<Finding> check(List<ColumnCast> casts, int rows) {
    boolean strict = contract.severity() != Severity.WARN;
    List<Finding> findings = new ArrayList<>();
    for (int column : contract.required()) {
      Column target = contract.feeds().get(column).target();
      // Even under warn, ClickHouse would store something else for a NULL that it cannot hold.
      findings.add(
          new Finding(
              Violation.notNull(target.name()),
              casts.get(column).nulls(),
              strict || !target.nullable()));
    }
    for (int column = 0; column < casts.size(); column++) {
      findings.add(
          new Finding(
              Violation.castError(contract.nameOf(column)), casts.get(column).failed(), strict));
    }
    for (int key = 0; key < uniqueChecks.size(); key++) {
      findings.add(
          new Finding(
              contract.duplicateOf(contract.keys().get(key)),
              uniqueChecks.get(key).duplicates(casts, rows),
              strict));
    }
    findings.removeIf(finding -> finding.rows.isEmpty());
    return findings;
  }

  private void reject(Batch input, BitSet rejected, List<Finding> findings) {
    Map<String, CellReader> readers = new LinkedHashMap<>();
    contract.feeds().stream()
        .filter(feed -> feed.input().isPresent())
        .sorted(Comparator.comparingInt(feed -> feed.input().orElseThrow().index()))
        .forEach(
            feed -> {
              Contract.Input from = feed.input().orElseThrow();
              readers.put(
                  feed.target().name(),
                  new CellReader(from.type(), input.vectors().get(from.index())));
            });
    Cell cell = new Cell();
    rejected.stream()
        .forEach(
            row -> {
              Map<String, @Nullable String> values = new LinkedHashMap<>();
              readers.forEach(
                  (name, reader) -> {
                    reader.readRaw(row, cell);
                    values.put(name, CellText.of(cell));
                  });
              List<Violation> errors =
                  findings.stream()
                      .filter(finding -> finding.rows.get(row))
                      .map(Finding::violation)
                      .toList();
              rejects.accept(new RejectedRow(tally.rows() + row, errors, values));
            });
  }

  private void count(int rows, BitSet rejected, List<Finding> findings, List<ColumnCast> casts) {
    tally.addRows(rows, rejected.cardinality());
    for (Finding finding : findings) {
      int loaded = countOutside(finding.rows, rejected);
      tally.add(finding.violation, finding.rows.cardinality() - loaded, loaded);
    }
    for (int column = 0; column < casts.size(); column++) {
      tally.add(
          Violation.precisionLoss(contract.nameOf(column)),
          0,
          countOutside(casts.get(column).rounded(), rejected));
    }
  }

  private static int countOutside(BitSet rows, BitSet excluded) {
    BitSet rest = (BitSet) rows.clone();
    rest.andNot(excluded);
    return rest.cardinality();
  }
}
