package io.floe.source.driver;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.batch.Cancellation;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/**
 * Breaks off a driver's blocked call when its statement is cancelled. One cancel is not enough: it
 * may come just before the call starts, or between two of its queries.
 */
public final class QueryCanceller {
  private static final Duration PATIENCE = Duration.ofMillis(200);

  /** A cancel that takes this long has waited for a server that does not answer. */
  private static final Duration SILENCE = Duration.ofSeconds(2);

  private final Runnable cancel;
  private final Cancellation cancellation;
  private final Runnable force;

  /** The last argument is for when the driver's own cancel does not help. */
  public QueryCanceller(Cancellation cancellation, Runnable cancel, Runnable force) {
    this.cancellation = cancellation;
    this.cancel = cancel;
    this.force = force;
  }

  public <T> T during(Supplier<T> call) {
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
      Stopwatch cancelling = Stopwatch.createStarted();
      cancel.run();
      boolean serverAnswers = cancelling.elapsed().compareTo(SILENCE) < 0;
      if (!Uninterruptibles.awaitUninterruptibly(returned, PATIENCE)) {
        // The first may have come between two of the call's queries, and force leaves one running.
        if (serverAnswers) {
          cancel.run();
        }
        force.run();
      }
      wait = wait.multipliedBy(2);
    }
  }
}
