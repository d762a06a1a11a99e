package io.floe.source.odbc;

import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.batch.Cancellation;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/**
 * Breaks off a blocked ODBC call when its statement is cancelled. One SQLCancel is not enough: it
 * may come just before the call starts, and psqlODBC ignores it during a fetch.
 */
final class Interrupter {
  private static final Duration PATIENCE = Duration.ofMillis(200);

  private final OdbcStatement statement;
  private final Cancellation cancellation;
  private final Runnable fromOutside;

  /** The last argument stops the query by way of another connection. */
  Interrupter(OdbcStatement statement, Cancellation cancellation, Runnable fromOutside) {
    this.statement = statement;
    this.cancellation = cancellation;
    this.fromOutside = fromOutside;
  }

  <T> T during(Supplier<T> call) {
    cancellation.check();
    CountDownLatch returned = new CountDownLatch(1);
    try (Cancellation.Registration unused =
        cancellation.onCancel(() -> startInterrupting(returned))) {
      return call.get();
    } finally {
      returned.countDown();
    }
  }

  private void startInterrupting(CountDownLatch returned) {
    Thread thread = new Thread(() -> interruptUntil(returned), "floe-cancel");
    thread.setDaemon(true);
    thread.start();
  }

  private void interruptUntil(CountDownLatch returned) {
    // A call that is making progress sees the cancel by itself, between two blocks.
    Duration wait = PATIENCE;
    while (!Uninterruptibles.awaitUninterruptibly(returned, wait)) {
      statement.cancel();
      if (!Uninterruptibles.awaitUninterruptibly(returned, PATIENCE)) {
        fromOutside.run();
      }
      wait = wait.multipliedBy(2);
    }
  }
}
