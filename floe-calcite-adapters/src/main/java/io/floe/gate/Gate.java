package io.floe.gate;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.RejectedRow;
import io.floe.batch.RowSelection;
import io.floe.config.option.Severity;
import io.floe.gate.cast.ColumnCast;
import io.floe.gate.cast.NestedSizes;
import io.floe.gate.cast.RejectText;
import io.floe.gate.key.KeyLookahead;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.CastBatch;
import io.floe.gate.rule.Contract;
import io.floe.gate.rule.Findings;
import io.floe.gate.rule.Rule;
import io.floe.gate.rule.Rules;
import io.floe.gate.rule.Tally;
import io.floe.gate.rule.TargetConstraints;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Casts a load's batches to the target's types, applies the rules, and parts accepted rows from
 * rejected ones. One thread uses it at a time.
 */
public final class Gate implements AutoCloseable {
  private final Contract contract;
  private final Tally tally;
  private final RejectListener listener;
  private final BufferAllocator allocator;
  private final List<Rule.Judge> judges;

  /** The rules are those of {@link Rules}. */
  public Gate(
      Contract contract,
      List<Rule> rules,
      TargetKeys targetKeys,
      Optional<TargetConstraints> constraints,
      Tally tally,
      RejectListener listener,
      BufferAllocator allocator) {
    this.contract = contract;
    this.tally = tally;
    this.listener = listener;
    this.allocator = allocator;
    Rule.Context context = new Rule.Context(targetKeys, constraints, tally, allocator);
    try (Cleanup starting = new Cleanup()) {
      this.judges = rules.stream().map(rule -> starting.own(rule.start(context))).toList();
      starting.handOver();
    }
  }

  /**
   * The input's accepted rows. Keys are looked for in the target many batches at a time. The stream
   * owns the input and this gate.
   */
  public BatchStream over(BatchStream input, Runnable betweenBatches) {
    BatchStream held =
        new KeyLookahead(
            input, judges.stream().flatMap(judge -> judge.lookups().stream()).toList(), allocator);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        betweenBatches.run();
        try (Batch batch = held.next()) {
          if (batch == null) {
            judges.forEach(Rule.Judge::finish);
            return null;
          }
          return pass(batch);
        }
      }

      @Override
      public void close() {
        try (Gate unused = Gate.this) {
          held.close();
        }
      }
    };
  }

  /**
   * Returns the accepted rows in the target's types, after handing over the rejected ones. Throws
   * if the load must be aborted. The input stays the caller's to close.
   */
  Batch pass(Batch input) {
    try (BatchBuilder scratch = new BatchBuilder()) {
      List<ColumnCast> casts = ColumnCast.of(contract.mappings(), input, scratch, allocator);
      NestedSizes.check(casts, input.rows());
      CastBatch batch = new CastBatch(input, casts);
      Findings findings = new Findings();
      judges.forEach(judge -> judge.judge(batch, findings));
      BitSet rejected = findings.rows(Severity.REJECT);
      handOver(findings, rejected, batch);
      listener.judged(batch, rejected);
      findings.countInto(tally);
      tally.addRows(input.rows(), rejected.cardinality());
      judges.forEach(Rule.Judge::afterBatch);
      rejected.flip(0, input.rows());
      return batch.written(new RowSelection(rejected));
    }
  }

  @Override
  public void close() {
    judges.forEach(Rule.Judge::close);
  }

  private void handOver(Findings findings, BitSet rejected, CastBatch batch) {
    if (rejected.isEmpty() && !listener.wantsWarned()) {
      return;
    }
    IntFunction<@Nullable Map<String, String>> keys = KeyColumns.of(contract, batch).textOf();
    List<ColumnCast> shown =
        batch.columns().stream()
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
                  listener.rejected(
                      new RejectedRow(
                          tally.rows() + row, findings.of(row), values, keys.apply(row)));
                });
  }
}
