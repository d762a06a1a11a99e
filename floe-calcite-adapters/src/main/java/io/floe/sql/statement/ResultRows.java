package io.floe.sql.statement;

import io.floe.batch.Batch;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.Execution;
import io.floe.batch.RowReader;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Column;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's result, read forward once. It holds the statement's memory until it ends or is closed.
 */
public final class ResultRows implements StatementResult, AutoCloseable {
  private final List<Column> columns;
  private final BatchStream stream;
  private final Execution execution;
  private final Duration timeout;
  private final Cleanup resources;
  private final Cleanup current = new Cleanup();
  private @Nullable RowReader reader;
  private int rows;
  private int row = -1;
  private boolean ended;

  /** Takes over what {@code owned} holds, which includes the execution. */
  ResultRows(
      List<Column> columns,
      BatchStream stream,
      Execution execution,
      Duration timeout,
      Cleanup owned) {
    this.columns = columns;
    this.stream = owned.own(stream);
    this.execution = execution;
    this.timeout = timeout;
    owned.own(current);
    // So that a query which fails at once fails its execute call.
    hold(stream.next());
    this.resources = owned.handOver();
    if (ended) {
      resources.close();
    }
  }

  public List<Column> columns() {
    return columns;
  }

  public static FloeException notOnARow() {
    return new FloeException(
        ErrorCode.JDBC_MISUSE,
        "The result set is not on a row",
        "Call next(), and check what it returns");
  }

  /** After a failure it throws the same again: there is no false end. */
  public synchronized boolean next() {
    try {
      if (!ended) {
        execution.cancellation().check();
      }
      while (!ended && row + 1 == rows) {
        current.close();
        try (Cancellation.Registration unused = execution.cancellation().timeLimit(timeout)) {
          hold(stream.next());
        }
      }
    } catch (RuntimeException | Error e) {
      FloeException failure = execution.explain(e);
      execution.cancellation().cancel(failure);
      release();
      throw failure;
    }
    if (ended) {
      release();
    }
    row++;
    return !ended;
  }

  /** A value of the current row, as {@link RowReader#get} gives it. */
  public synchronized @Nullable Object get(int column) {
    return onARow().get(row, column);
  }

  /** As {@link RowReader#getBytes} gives it. */
  public synchronized @Nullable Object getBytes(int column) {
    return onARow().getBytes(row, column);
  }

  /** Another thread that is waiting for rows must be cancelled first, or this waits with it. */
  @Override
  public synchronized void close() {
    if (!ended) {
      execution.cancellation().cancel();
    }
    release();
  }

  private RowReader onARow() {
    if (reader == null || row < 0) {
      throw notOnARow();
    }
    return reader;
  }

  private void hold(@Nullable Batch batch) {
    ended = batch == null;
    reader = batch == null ? null : new RowReader(columns, current.own(batch));
    rows = batch == null ? 0 : batch.rows();
    row = -1;
  }

  private void release() {
    reader = null;
    try (Cancellation.Registration unused = execution.cancellation().timeLimit(timeout)) {
      resources.close();
    }
  }
}
