package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.gate.Gate;
import org.jspecify.annotations.Nullable;

/** The rows of a stream that pass the gate. It owns both. */
record GatedStream(Gate gate, BatchStream input, Runnable betweenBatches) implements BatchStream {
  @Override
  public @Nullable Batch next() {
    betweenBatches.run();
    try (Batch batch = input.next()) {
      if (batch == null) {
        gate.finish();
        return null;
      }
      return gate.pass(batch);
    }
  }

  @Override
  public void close() {
    try (gate) {
      input.close();
    }
  }
}
