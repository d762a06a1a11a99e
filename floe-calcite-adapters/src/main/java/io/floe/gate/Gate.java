package io.floe.gate;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cells;
import io.floe.batch.RejectedRow;
import io.floe.batch.RowSelection;
import io.floe.batch.Violation;
import io.floe.config.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Holds one load's batches to its contract, in their order. One thread uses it at a time. */
public final class Gate implements AutoCloseable {
  private final Contract contract;
  private final Tally tally;
  private final Verdicts verdicts;
  private final BufferAllocator allocator;
  private final List<Integer> required;
  private final List<UniqueCheck> uniqueChecks;

  public Gate(
      Contract contract,
      TargetKeys targetKeys,
      Tally tally,
      Verdicts verdicts,
      BufferAllocator allocator) {
    this.contract = contract;
    this.tally = tally;
    this.verdicts = verdicts;
    this.allocator = allocator;
    this.required = contract.required();
    this.uniqueChecks =
        contract.rules().schema().keys().stream()
            .map(key -> new UniqueCheck(contract, key, targetKeys, tally, allocator))
            .toList();
  }

  /**
   * The same batches, whose keys it looks for in the target many at a time. Each must then be
   * passed. It owns the input.
   */
  public BatchStream foreseeing(BatchStream input) {
    return new Foresight(input, Lists.transform(uniqueChecks, UniqueCheck::lookup), allocator);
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
              .map(
                  feed ->
                      new ColumnCast(
                          feed, contract.rules().nullValues(), input, scratch, allocator))
              .toList();
      Findings findings = check(input, casts);
      BitSet rejected = findings.rows(Severity.REJECT);
      handOver(findings, rejected, casts);
      for (ColumnCast cast : casts) {
        cast.rowsThat(Fit.ROUNDED).andNot(rejected);
        findings.add(
            cast.feed().broke(Violation::precisionLoss), Severity.WARN, cast.rowsThat(Fit.ROUNDED));
      }
      findings.countInto(tally);
      tally.addRows(input.rows(), rejected.cardinality());
      abortIfDue(findings);
      rejected.flip(0, input.rows());
      RowSelection kept = new RowSelection(rejected);
      casts.stream()
          .filter(cast -> cast.feed().isWritten())
          .forEach(cast -> accepted.addRows(cast.vector(), kept));
      return accepted.finish(kept.count());
    }
  }

  /** Judges the load as a whole, after its last batch. Throws if it must be aborted. */
  public void finish() {
    contract
        .rules()
        .maxRejectedRatio()
        .filter(
            ratio ->
                BigDecimal.valueOf(tally.rejected())
                        .compareTo(
                            ratio.multiply(BigDecimal.valueOf(tally.rows() + tally.passedOver())))
                    > 0)
        .ifPresent(
            ratio -> {
              throw overLimit("max_rejected_ratio", ratio.toPlainString());
            });
  }

  @Override
  public void close() {
    uniqueChecks.forEach(UniqueCheck::close);
  }

  private Findings check(Batch batch, List<ColumnCast> casts) {
    int rows = batch.rows();
    NestedSizes.check(casts, rows);
    Findings findings = new Findings();
    for (int column : required) {
      ColumnCast cast = casts.get(column);
      findings.add(
          cast.feed().broke(Violation::notNull),
          contract.severityOfNull(cast.feed()),
          cast.nulls());
    }
    if (!contract.rules().coerces()) {
      for (ColumnCast cast : casts) {
        Feed feed = cast.feed();
        findings.add(
            feed.broke(Violation::castError), contract.severity(), cast.rowsThat(Fit.FAILED));
        feed.input()
            .ifPresent(
                input ->
                    findings.add(
                        feed.broke(name -> Violation.ambiguousTime(name, input.column().zone())),
                        contract.severity(),
                        cast.rowsThat(Fit.AMBIGUOUS)));
      }
    }
    uniqueChecks.forEach(
        key ->
            findings.add(
                key.violation(), contract.severityOf(key.names()), key.duplicates(batch, casts)));
    List<Cells> columns = Lists.transform(casts, ColumnCast::cells);
    contract
        .checks()
        .forEach(
            check ->
                findings.add(
                    Violation.check(check.name()),
                    check.severity(),
                    check.test().failing(columns, rows)));
    return findings;
  }

  private void handOver(Findings findings, BitSet rejected, List<ColumnCast> casts) {
    List<ColumnCast> shown =
        casts.stream()
            .filter(cast -> cast.reader().isPresent() && cast.feed().isWritten())
            .sorted(Comparator.comparingInt(cast -> cast.feed().input().orElseThrow().index()))
            .toList();
    (verdicts.wantsWarned() ? findings.rows(Severity.WARN) : rejected)
        .stream()
            .forEach(
                row -> {
                  if (!rejected.get(row)) {
                    verdicts.warned(tally.rows() + row, findings.of(row));
                    return;
                  }
                  Map<String, @Nullable String> values = new LinkedHashMap<>();
                  shown.forEach(
                      cast ->
                          values.put(
                              cast.feed().name(),
                              new RejectText(cast.feed(), cast.reader().orElseThrow()).of(row)));
                  verdicts.rejected(new RejectedRow(tally.rows() + row, findings.of(row), values));
                });
  }

  private void abortIfDue(Findings findings) {
    if (!findings.rows(Severity.ABORT).isEmpty()) {
      throw new FloeException(
          ErrorCode.LOAD_ABORTED,
          "Rows broke a rule whose severity is abort: " + Tally.describe(tally.errors()),
          "See them in floe.rejected and correct the source"
              + (contract.severity() == Severity.ABORT
                  ? ", or SET floe.severity = 'reject' to load the other rows"
                  : ""));
    }
    contract
        .rules()
        .maxRejectedRows()
        .filter(most -> tally.rejected() > most)
        .ifPresent(
            most -> {
              throw overLimit("max_rejected_rows", most.toString());
            });
  }

  private FloeException overLimit(String limit, String value) {
    return new FloeException(
        ErrorCode.LOAD_ABORTED,
        "%s of %s rejected, which is beyond %s, %s: %s"
            .formatted(
                tally.rejected(),
                Tally.rowCount(tally.rows() + tally.passedOver()),
                limit,
                value,
                Tally.describe(tally.errors())),
        "See them in floe.rejected and correct the source, or raise policy." + limit);
  }
}
