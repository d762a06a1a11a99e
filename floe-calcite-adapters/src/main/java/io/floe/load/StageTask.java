package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.ReadAhead;
import io.floe.gate.Gate;
import io.floe.load.plan.LoadPlan;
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
  /** Under an entity with masks, a source's error must not quote a value. */
  static Supplier<BatchStream> guarded(LoadPlan plan, Supplier<BatchStream> rows) {
    return plan.identity().hasMasks() ? () -> RedactingStream.open(rows) : rows;
  }

  /**
   * Reads a stream on a thread of that name, and hands each batch that has rows to the sender on
   * this one.
   */
  static void drain(
      String stage, Supplier<BatchStream> opener, Execution execution, Consumer<Batch> sender) {
    try (BatchStream batches = new ReadAhead(stage, opener, execution)) {
      try {
        batches.forEach(
            batch -> {
              if (batch.rows() > 0) {
                sender.accept(batch);
              }
            });
      } catch (RuntimeException | Error e) {
        execution.cancellation().cancel(execution.explain(e));
        throw e;
      }
    }
  }

  void runInto(Consumer<Batch> sender) {
    drain(
        "gate",
        () ->
            gate.get()
                .over(filter.apply(new ReadAhead("fetch", source, execution)), betweenBatches),
        execution,
        sender);
  }
}
