package io.floe.batch;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Stops one statement from any thread. The first reason given is the one that is reported. */
public final class Cancellation {
  private final CompletableFuture<FloeException> reason = new CompletableFuture<>();
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();

  /** Undoes a registration. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  public static FloeException cancelled() {
    return new FloeException(
        ErrorCode.CANCELLED, "The statement was cancelled", "Run it again when needed");
  }

  public void cancel() {
    cancel(cancelled());
  }

  public void cancel(FloeException cause) {
    if (reason.complete(cause)) {
      listeners.forEach(Runnable::run);
    }
  }

  /**
   * A cancellation that follows this one, and can also be cancelled alone. It lives as long as
   * this.
   */
  public Cancellation child() {
    Cancellation child = new Cancellation();
    var unused = reason.thenAccept(child::cancel);
    return child;
  }

  /** Waits, and throws as soon as the statement is cancelled. */
  public void pause(Duration time) {
    CountDownLatch stopped = new CountDownLatch(1);
    try (Registration unused = onCancel(stopped::countDown)) {
      stopped.await(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
    check();
  }

  public boolean isCancelled() {
    return reason.isDone();
  }

  public void check() {
    if (reason.isDone()) {
      throw reason.join();
    }
  }

  /** The reason of the cancel, if there was one: a failure that follows it is only its effect. */
  public FloeException explain(FloeException failure) {
    return reason.getNow(failure);
  }

  /**
   * Runs the listener on a cancel, so that it can interrupt a blocked call. The listener must not
   * block, and may run twice.
   */
  public Registration onCancel(Runnable listener) {
    listeners.add(listener);
    if (reason.isDone()) {
      listener.run();
    }
    return () -> listeners.remove(listener);
  }

  /** Cancels when the time is up, unless closed before. Zero is no limit. */
  public Registration timeLimit(Duration limit) {
    CompletableFuture<Boolean> timeIsUp = new CompletableFuture<>();
    if (!limit.isZero()) {
      var unused =
          timeIsUp
              .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
              .thenAccept(
                  up -> {
                    if (up) {
                      cancel(
                          new FloeException(
                              ErrorCode.TIMED_OUT,
                              "The statement ran past its timeout of " + limit.toSeconds() + " s",
                              "Raise the query timeout, or read less"));
                    }
                  });
    }
    return () -> timeIsUp.complete(false);
  }
}
