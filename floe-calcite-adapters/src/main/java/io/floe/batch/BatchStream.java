package io.floe.batch;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stream of batches, read by one thread at a time. */
public interface BatchStream extends AutoCloseable {
  /** Returns null only when every row has been delivered: a failure or a cancel always throws. */
  @Nullable Batch next();

  @Override
  void close();

  /** Hands over each of the remaining batches, and closes it afterwards. */
  default void forEach(Consumer<Batch> use) {
    while (true) {
      try (Batch batch = next()) {
        if (batch == null) {
          return;
        }
        use.accept(batch);
      }
    }
  }
}
