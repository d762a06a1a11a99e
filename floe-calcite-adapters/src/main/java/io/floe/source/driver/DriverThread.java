package io.floe.source.driver;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.Worker;
import io.floe.error.FloeException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of one query to an ODBC or JDBC driver. No cancel wakes a driver whose connection
 * has frozen, so the statement leaves such a call behind, and this thread frees the connection and
 * the buffers whenever the call returns.
 */
public final class DriverThread implements AutoCloseable {
  private final Worker worker;
  private final Cleanup resources = new Cleanup();
  private boolean closed;

  private DriverThread(Execution execution) {
    execution.cancellation().check();
    this.worker = new Worker("driver", execution.cancellation(), Optional.of(Worker.GRACE));
    resources.own(execution.retain());
  }

  /** For a question whose answer holds no resource. */
  public static <T> T ask(Execution execution, Supplier<T> question) {
    try (DriverThread thread = new DriverThread(execution)) {
      return thread.worker.call(question, unclaimed -> {});
    }
  }

  /** The stream is opened, read and closed on one such thread. */
  public static BatchStream read(Execution execution, Supplier<BatchStream> opener) {
    try (Cleanup opening = new Cleanup()) {
      DriverThread thread = opening.own(new DriverThread(execution));
      BatchStream rows =
          thread.worker.call(() -> thread.resources.own(opener.get()), unclaimed -> {});
      opening.handOver();
      return new BatchStream() {
        @Override
        public @Nullable Batch next() {
          execution.cancellation().check();
          return thread
              .worker
              .call(
                  () -> Optional.ofNullable(rows.next()),
                  unclaimed -> unclaimed.ifPresent(Batch::close))
              .orElse(null);
        }

        @Override
        public void close() {
          thread.close();
        }
      };
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (worker) {
      worker.run(resources::close);
    } catch (FloeException e) {
      // The rows have been read or given up, so a connection that is slow to end fails nothing.
      if (!worker.hasAbandoned()) {
        throw e;
      }
    }
  }
}
