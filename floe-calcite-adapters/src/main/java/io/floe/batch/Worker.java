package io.floe.batch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs calls that may block on a thread of its own, so that a cancelled statement need not wait for
 * a server that has stopped answering. A call that is abandoned goes on by itself.
 */
public final class Worker implements AutoCloseable {
  /** Long enough for a server that answers to act on a cancel. */
  public static final Duration GRACE = Duration.ofSeconds(2);

  private final ExecutorService thread;
  private final Cancellation cancellation;
  private final Optional<Duration> grace;
  private boolean abandoned;

  /** After a cancel, a call is waited for as long as the grace, or without one to its end. */
  public Worker(String name, Cancellation cancellation, Optional<Duration> grace) {
    this.thread =
        Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setNameFormat("floe-" + name).setDaemon(true).build());
    this.cancellation = cancellation;
    this.grace = grace;
  }

  /** Runs one call, which is not cancelled itself, and abandons it soon after a cancel. */
  public static void run(Cancellation cancellation, Duration grace, Runnable step) {
    try (Worker worker = new Worker("request", cancellation, Optional.of(grace))) {
      worker.run(step);
    }
  }

  public void run(Runnable step) {
    call(
        () -> {
          step.run();
          return true;
        },
        unclaimed -> {});
  }

  /**
   * Throws the reason of the cancel if it abandons the call. An interrupt of the waiting thread
   * counts as a cancel, and never reaches the call.
   *
   * @param unclaimed frees the result of an abandoned call
   */
  public <T> T call(Supplier<T> step, Consumer<T> unclaimed) {
    return call(step, unclaimed, () -> {});
  }

  /** The same, while the calling thread does other work, which must not throw. */
  public <T> T call(Supplier<T> step, Consumer<T> unclaimed, Runnable meanwhile) {
    CompletableFuture<T> result = CompletableFuture.supplyAsync(step, thread);
    meanwhile.run();
    if (abandoned || !ends(result)) {
      abandoned = true;
      var unused = result.thenAccept(unclaimed);
      throw cancellation.explain(Cancellation.cancelled());
    }
    return join(result);
  }

  /** Returns the result, or throws what its step threw. */
  public static <T> T join(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  public boolean hasAbandoned() {
    return abandoned;
  }

  /** The thread ends after its last call. */
  @Override
  public void close() {
    thread.shutdown();
  }

  private boolean ends(CompletableFuture<?> result) {
    CountDownLatch ended = new CountDownLatch(1);
    CountDownLatch endedOrCancelled = new CountDownLatch(1);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              ended.countDown();
              endedOrCancelled.countDown();
            });
    try (Cancellation.Registration registration =
        cancellation.onCancel(endedOrCancelled::countDown)) {
      endedOrCancelled.await();
    } catch (InterruptedException e) {
      cancellation.cancel();
      Thread.currentThread().interrupt();
    }
    if (grace.isEmpty()) {
      Uninterruptibles.awaitUninterruptibly(ended);
    }
    return Uninterruptibles.awaitUninterruptibly(ended, grace.orElse(Duration.ZERO));
  }
}
