package io.floe.gate;

import com.google.common.collect.Lists;
import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.RejectedRow;
import io.floe.batch.RowSelection;
import io.floe.batch.Violation;
import io.floe.config.option.Severity;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.cast.CastOutcome;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.ColumnMapping;
import io.floe.gate.cast.NestedSizes;
import io.floe.gate.cast.RejectText;
import io.floe.gate.key.KeyLookahead;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Findings;
import io.floe.gate.rule.Tally;
import io.floe.gate.rule.UniqueRule;
import io.floe.type.Cells;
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
  private final RejectListener listener;
  private final BufferAllocator allocator;
  private final List<Integer> required;
  private final List<UniqueRule> uniqueChecks;

  public Gate(
      Contract contract,
      TargetKeys targetKeys,
      Tally tally,
      RejectListener listener,
      BufferAllocator allocator) {
    this.contract = contract;
    this.tally = tally;
    this.listener = listener;
    this.allocator = allocator;
    this.required = contract.required();
    this.uniqueChecks =
        contract.rules().schema().keys().stream()
            .map(key -> new UniqueRule(contract, key, targetKeys, tally, allocator))
            .toList();
  }

  /**
   * The same batches, whose keys it looks for in the target many at a time. Each must then be
   * passed. It owns the input.
   */
  public BatchStream lookingAhead(BatchStream input) {
    return new KeyLookahead(input, Lists.transform(uniqueChecks, UniqueRule::lookup), allocator);
  }

  /**
   * Returns the accepted rows in the target's types, after handing over the rejected ones. Throws
   * if the load must be aborted. The input stays the caller's to close.
   */
  public Batch pass(Batch input) {
    try (BatchBuilder scratch = new BatchBuilder();
        BatchBuilder accepted = new BatchBuilder()) {
      List<ColumnCast> casts = ColumnCast.of(contract.mappings(), input, scratch, allocator);
      Findings findings = check(input, casts);
      BitSet rejected = findings.rows(Severity.REJECT);
      handOver(findings, rejected, casts);
      for (ColumnCast cast : casts) {
        cast.rowsThat(CastOutcome.ROUNDED).andNot(rejected);
        findings.add(
            cast.mapping().broke(Violation::precisionLoss),
            Severity.WARN,
            cast.rowsThat(CastOutcome.ROUNDED));
      }
      findings.countInto(tally);
      tally.addRows(input.rows(), rejected.cardinality());
      abortIfDue(findings);
      rejected.flip(0, input.rows());
      RowSelection kept = new RowSelection(rejected);
      casts.stream()
          .filter(cast -> cast.mapping().isWritten())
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
    uniqueChecks.forEach(UniqueRule::close);
  }

  private Findings check(Batch batch, List<ColumnCast> casts) {
    int rows = batch.rows();
    NestedSizes.check(casts, rows);
    Findings findings = new Findings();
    for (int column : required) {
      ColumnCast cast = casts.get(column);
      findings.add(
          cast.mapping().broke(Violation::notNull),
          contract.severityOfNull(cast.mapping()),
          cast.nulls());
    }
    if (!contract.rules().coerces()) {
      for (ColumnCast cast : casts) {
        ColumnMapping mapping = cast.mapping();
        findings.add(
            mapping.broke(Violation::castError),
            contract.severity(),
            cast.rowsThat(CastOutcome.FAILED));
        mapping
            .input()
            .ifPresent(
                input ->
                    findings.add(
                        mapping.broke(name -> Violation.ambiguousTime(name, input.column().zone())),
                        contract.severity(),
                        cast.rowsThat(CastOutcome.AMBIGUOUS)));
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
            .filter(cast -> cast.reader().isPresent() && cast.mapping().isWritten())
            .sorted(Comparator.comparingInt(cast -> cast.mapping().input().orElseThrow().index()))
            .toList();
    (listener.wantsWarned() ? findings.rows(Severity.WARN) : rejected)
        .stream()
            .forEach(
                row -> {
                  if (!rejected.get(row)) {
                    listener.warned(tally.rows() + row, findings.of(row));
                    return;
                  }
                  Map<String, @Nullable String> values = new LinkedHashMap<>();
                  shown.forEach(
                      cast ->
                          values.put(
                              cast.mapping().name(),
                              new RejectText(cast.mapping(), cast.reader().orElseThrow()).of(row)));
                  listener.rejected(new RejectedRow(tally.rows() + row, findings.of(row), values));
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
