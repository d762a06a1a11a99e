package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.batch.ReadAhead;
import io.floe.clickhouse.publish.Publication;
import io.floe.gate.Gate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Moves a source's rows through a gate into a publication. Fetch and gate each run on a thread of
 * their own while the caller's thread sends.
 *
 * @param sieve takes rows out before the gate, on its thread. It must not fail before its first
 *     batch
 */
record Pipeline(
    Supplier<BatchStream> source,
    UnaryOperator<BatchStream> sieve,
    Supplier<Gate> gate,
    Runnable betweenBatches,
    Execution execution) {
  void runInto(Publication publication) {
    try (BatchStream accepted = new ReadAhead("gate", this::open, execution)) {
      sendAll(accepted, publication);
    }
  }

  private BatchStream open() {
    Gate checks = gate.get();
    return new GatedStream(
        checks,
        checks.lookingAhead(sieve.apply(new ReadAhead("fetch", source, execution))),
        betweenBatches);
  }

  private void sendAll(BatchStream accepted, Publication publication) {
    try {
      while (true) {
        try (Batch batch = accepted.next()) {
          if (batch == null) {
            return;
          }
          if (batch.rows() > 0) {
            publication.send(batch);
          }
        }
      }
    } catch (RuntimeException | Error e) {
      execution.cancellation().cancel(execution.explain(e));
      throw e;
    }
  }
}
