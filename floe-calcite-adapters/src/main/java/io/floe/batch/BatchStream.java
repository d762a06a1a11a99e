package io.floe.batch;

import org.jspecify.annotations.Nullable;

/** A stream of batches, read by one thread at a time. */
public interface BatchStream extends AutoCloseable {
  /** Returns null only when every row has been delivered: a failure or a cancel always throws. */
  @Nullable Batch next();

  @Override
  void close();
}
