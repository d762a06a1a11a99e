package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.gate.Gate;
import org.jspecify.annotations.Nullable;

/** The rows of a stream that pass the gate. It owns both. */
record GatedStream(BatchStream input, Gate gate) implements BatchStream {
  @Override
  public @Nullable Batch next() {
    try (Batch batch = input.next()) {
      return batch == null ? null : gate.pass(batch);
    }
  }

  @Override
  public void close() {
    try (gate) {
      input.close();
    }
  }
}
