package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.clickhouse.Publication;
import io.floe.gate.Gate;
import java.util.function.Supplier;

/**
 * Moves a source's rows through a gate into a publication. Fetch and gate each run on a thread of
 * their own while the caller's thread sends.
 */
record Pipeline(
    Supplier<BatchStream> source,
    Supplier<Gate> gate,
    Runnable betweenBatches,
    Execution execution) {
  void runInto(Publication publication) {
    try (BatchStream accepted =
        new ReadAhead(
            "gate",
            () ->
                new GatedStream(
                    gate.get(), new ReadAhead("fetch", source, execution), betweenBatches),
            execution)) {
      sendAll(accepted, publication);
    }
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
