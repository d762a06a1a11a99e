package io.floe.load;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.error.FloeException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the database's own message out of a source's errors, since it may quote a value that is to
 * be masked.
 */
record RedactingStream(BatchStream rows) implements BatchStream {
  static BatchStream open(Supplier<BatchStream> source) {
    try {
      return new RedactingStream(source.get());
    } catch (FloeException e) {
      throw e.redacted();
    }
  }

  @Override
  public @Nullable Batch next() {
    try {
      return rows.next();
    } catch (FloeException e) {
      throw e.redacted();
    }
  }

  @Override
  public void close() {
    rows.close();
  }
}
