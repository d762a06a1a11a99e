package io.floe.batch;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stream on a thread of its own, a batch or two ahead of its reader. A failure on that
 * thread cancels the whole statement, so that every other stage stops with it.
 */
public final class ReadAhead implements BatchStream {
  private static final int QUEUED_BATCHES = 2;

  private final Execution execution;
  private final Deque<Batch> queue = new ArrayDeque<>();
  private final Thread thread;
  private boolean stopped;
  private boolean complete;

  /** The stream is opened, read and closed on the new thread. */
  public ReadAhead(String stage, Supplier<BatchStream> opener, Execution execution) {
    this.execution = execution;
    this.thread = new Thread(() -> run(opener), "floe-" + stage);
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns once {@link #next} need not wait. */
  public synchronized void awaitNext() {
    awaitUntil(() -> stopped || !queue.isEmpty());
  }

  @Override
  public synchronized @Nullable Batch next() {
    awaitNext();
    notifyAll();
    // Only a stream that ran to its end and closed cleanly gives the end of the data.
    Preconditions.checkState(complete || !queue.isEmpty(), "the stage stopped without a reason");
    return queue.poll();
  }

  /** The statement must have been cancelled, unless the stream was read to its end. */
  @Override
  public void close() {
    Uninterruptibles.joinUninterruptibly(thread);
    queue.forEach(Batch::close);
    queue.clear();
  }

  private void run(Supplier<BatchStream> opener) {
    boolean reachedTheEnd = false;
    try {
      try (BatchStream stream = opener.get()) {
        pump(stream);
      }
      reachedTheEnd = true;
    } catch (RuntimeException | Error e) {
      execution.cancellation().cancel(execution.explain(e));
    } finally {
      stop(reachedTheEnd);
    }
  }

  private void pump(BatchStream stream) {
    try {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        offer(batch);
      }
    } catch (RuntimeException | Error e) {
      // Before the stream is closed, which waits for the stage that feeds it.
      execution.cancellation().cancel(execution.explain(e));
      throw e;
    }
  }

  private synchronized void offer(Batch batch) {
    queue.add(batch);
    notifyAll();
    awaitUntil(() -> queue.size() < QUEUED_BATCHES);
  }

  private synchronized void stop(boolean reachedTheEnd) {
    stopped = true;
    complete = reachedTheEnd;
    notifyAll();
  }

  private synchronized void wake() {
    notifyAll();
  }

  private synchronized void awaitUntil(BooleanSupplier ready) {
    Cancellation cancellation = execution.cancellation();
    try (Cancellation.Registration unused = cancellation.onCancel(this::wake)) {
      while (!ready.getAsBoolean() && !cancellation.isCancelled()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.cancelled();
    }
    cancellation.check();
  }
}
