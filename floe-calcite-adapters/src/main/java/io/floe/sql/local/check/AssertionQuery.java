package io.floe.sql.local.check;

import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.batch.RowReader;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.gate.rule.AssertionRule;
import io.floe.sql.relation.QueryPlan;
import io.floe.sql.relation.Relation;
import io.floe.type.Cell;
import io.floe.type.Column;
import io.floe.type.ColumnValues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an assertion as a query over the accepted rows, on a thread of its own, so that its
 * aggregates and subqueries mean what they do in any SELECT.
 */
public final class AssertionQuery implements AssertionRule.Test {
  private static final int ROWS_AT_ONCE = 1024;
  private static final int QUEUED = 16;
  private static final Duration POLL = Duration.ofMillis(20);

  private final List<Column> columns;
  private final Execution execution;

  /** An empty list is the end. */
  private final BlockingQueue<List<@Nullable Object[]>> queue = new ArrayBlockingQueue<>(QUEUED);

  private final CompletableFuture<List<Integer>> read = new CompletableFuture<>();
  private final CompletableFuture<Boolean> result = new CompletableFuture<>();
  private final Cell cell = new Cell();
  private final Thread thread;

  /** The function plans the assertion over a table, as the first column of one row. */
  public AssertionQuery(
      String subject,
      List<Column> columns,
      Function<Relation, QueryPlan> planning,
      Execution load) {
    this.columns = columns;
    this.execution = load.sharedAmong(1);
    QueryPlan plan = planning.apply(table(columns, this::rows));
    this.thread = new Thread(() -> run(subject, plan), "floe-assertion");
    thread.setDaemon(true);
    thread.start();
  }

  /** A table of those columns, for a query that is only planned. */
  public static Relation table(List<Column> columns) {
    return table(columns, wanted -> Collections.emptyIterator());
  }

  private static Relation table(List<Column> columns, AcceptedRows.Feed feed) {
    return new AcceptedRows(columns, IntStream.range(0, columns.size()).boxed().toList(), feed);
  }

  @Override
  public void add(List<ColumnValues> values, BitSet rows) {
    List<Integer> wanted = read.join();
    List<ColumnValues> readers = wanted.stream().map(values::get).toList();
    List<@Nullable Object[]> some = new ArrayList<>();
    for (int row = rows.nextSetBit(0);
        row >= 0 && !result.isDone();
        row = rows.nextSetBit(row + 1)) {
      @Nullable Object[] copy = new Object[Math.max(1, wanted.size())];
      for (int column = 0; column < wanted.size(); column++) {
        readers.get(column).read(row, cell);
        copy[column] = RowReader.valueOf(cell, columns.get(wanted.get(column)).type());
      }
      some.add(copy);
      if (some.size() == ROWS_AT_ONCE) {
        offer(some);
        some = new ArrayList<>();
      }
    }
    if (!some.isEmpty()) {
      offer(some);
    }
    if (result.isCompletedExceptionally()) {
      holds();
    }
  }

  @Override
  public boolean holds() {
    offer(List.of());
    try {
      return result.join();
    } catch (CompletionException e) {
      throw FloeException.from(e);
    }
  }

  @Override
  public void close() {
    execution.cancellation().cancel();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void run(String subject, QueryPlan plan) {
    try {
      result.complete(Objects.equals(plan.readAll(execution).get(0)[0], true));
    } catch (RuntimeException | Error e) {
      FloeException failure = execution.explain(e);
      // As a check does, it fails where it cannot be computed, such as by a division by zero.
      if (failure.code() == ErrorCode.EXPRESSION_FAILED) {
        result.complete(false);
      } else {
        result.completeExceptionally(
            execution.cancellation().isCancelled()
                ? failure
                : failure.after(subject + " could not be judged"));
      }
    } finally {
      read.complete(List.of());
    }
  }

  private void offer(List<@Nullable Object[]> rows) {
    try {
      while (!result.isDone() && !queue.offer(rows, POLL.toMillis(), TimeUnit.MILLISECONDS)) {
        execution.cancellation().check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.cancelled();
    }
  }

  private Iterator<@Nullable Object[]> rows(List<Integer> wanted) {
    if (!read.complete(wanted)) {
      throw FloeException.unsupported(
          "An assertion that needs the rows twice",
          "Split it, or move its subquery out of the aggregate");
    }
    return Iterators.concat(
        Stream.generate(this::take)
            .takeWhile(some -> !some.isEmpty())
            .map(List::iterator)
            .iterator());
  }

  private List<@Nullable Object[]> take() {
    try {
      while (true) {
        execution.cancellation().check();
        List<@Nullable Object[]> rows = queue.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
        if (rows != null) {
          return rows;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.cancelled();
    }
  }
}
