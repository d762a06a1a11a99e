package io.floe.source.driver;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Cleanup;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.source.FetchFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one running ODBC or JDBC query, as batches. */
public final class FetchedStream implements BatchStream {
  private final Fetcher fetcher;
  private final int batchRows;
  private final QueryCanceller canceller;
  private final Cancellation cancellation;
  private final List<ColumnAppender> columns;
  private final Cleanup resources;

  /**
   * Starts at the first row.
   *
   * @param owned holds the fetcher and its connection, and is taken over
   */
  public FetchedStream(
      Fetcher fetcher,
      List<FetchFormat> formats,
      int fetchSize,
      QueryCanceller canceller,
      Execution execution,
      Cleanup owned) {
    this.fetcher = fetcher;
    this.batchRows = Math.min(fetchSize, execution.batchRows());
    this.canceller = canceller;
    this.cancellation = execution.cancellation();
    this.columns =
        FetchFormat.encodings(formats).stream()
            .map(encoding -> owned.own(new ColumnAppender(encoding, execution.allocator())))
            .toList();
    this.resources = owned.handOver();
  }

  @Override
  public @Nullable Batch next() {
    int rows = canceller.during(() -> fetcher.fill(columns, batchRows));
    // An interrupted driver may report the end of the data.
    cancellation.check();
    if (rows == 0) {
      return null;
    }
    try (BatchBuilder batch = new BatchBuilder()) {
      columns.forEach(column -> batch.add(column.finish()));
      return batch.finish(rows);
    }
  }

  @Override
  public void close() {
    resources.close();
  }
}
