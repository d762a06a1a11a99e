package io.floe.batch;

import org.jspecify.annotations.Nullable;

/** Batches in order, for one thread at a time. */
public interface BatchStream extends AutoCloseable {
  /** Returns null only when every row has been delivered: a failure or a cancel always throws. */
  @Nullable Batch next();

  @Override
  void close();
}
