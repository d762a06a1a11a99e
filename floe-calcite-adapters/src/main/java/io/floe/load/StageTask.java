package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.ReadAhead;
import io.floe.clickhouse.probe.KeyProbe;
import io.floe.clickhouse.table.Partitions;
import io.floe.config.WriteMode;
import io.floe.gate.Gate;
import io.floe.gate.IncrementalFilter;
import io.floe.gate.RejectListener;
import io.floe.gate.key.TargetKeys;
import io.floe.gate.rule.Tally;
import io.floe.gate.rule.TargetConstraints;
import io.floe.type.Cell;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The second step of a load: moves a source's rows through the gate to where they wait for
 * publication. Fetch and gate each run on a thread of their own while the caller's thread sends.
 *
 * @param filter takes rows out before the gate, on its thread. It must not fail before its first
 *     batch
 */
record StageTask(
    Supplier<BatchStream> source,
    UnaryOperator<BatchStream> filter,
    Supplier<Gate> gate,
    Runnable betweenBatches,
    Execution execution) {
  /** The keys are those that a row must not repeat. */
  static StageTask of(
      LoadPlan plan,
      TargetKeys keys,
      Optional<TargetConstraints> constraints,
      Tally tally,
      RejectListener rejects,
      Runnable betweenBatches,
      Execution execution) {

    Supplier<BatchStream> rows = () -> plan.rows().opener().apply(execution);
    return new StageTask(
        plan.identity().hasMasks() ? () -> RedactingStream.open(rows) : rows,
        plan.increment()
            .map(increment -> newRows(plan, increment, tally, execution))
            .orElse(UnaryOperator.identity()),
        () -> new Gate(plan.contract(), keys, constraints, tally, rejects, execution.allocator()),
        betweenBatches,
        execution);
  }

  void runInto(Consumer<Batch> sender) {
    try (BatchStream accepted = new ReadAhead("gate", this::open, execution)) {
      sendAll(accepted, sender);
    }
  }

  private static UnaryOperator<BatchStream> newRows(
      LoadPlan plan, IncrementalStart increment, Tally tally, Execution execution) {
    TargetKeys inTarget = new ProbedKeys(new KeyProbe(plan.request(), Partitions.NONE, execution));
    IncrementalFilter filter =
        new IncrementalFilter(plan.contract(), increment.column(), execution.allocator());
    Optional<Cell> start = increment.start();
    return all -> {
      BatchStream recent = start.map(least -> filter.since(least, all)).orElse(all);
      return plan.identity().mode() == WriteMode.APPEND
          ? filter.notIn(inTarget, tally, recent)
          : recent;
    };
  }

  private BatchStream open() {
    return gate.get().over(filter.apply(new ReadAhead("fetch", source, execution)), betweenBatches);
  }

  private void sendAll(BatchStream accepted, Consumer<Batch> sender) {
    try {
      while (true) {
        try (Batch batch = accepted.next()) {
          if (batch == null) {
            return;
          }
          if (batch.rows() > 0) {
            sender.accept(batch);
          }
        }
      }
    } catch (RuntimeException | Error e) {
      execution.cancellation().cancel(execution.explain(e));
      throw e;
    }
  }
}
