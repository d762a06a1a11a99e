package io.floe.source.odbc;

import io.floe.batch.BatchBuilder;

/** One way of moving a result's rows into vectors. */
interface Fetcher extends AutoCloseable {
  /** Fills a batch up to the execution's limits, and returns its rows: none only at the end. */
  int fill(BatchBuilder batch, int mostRows);

  @Override
  void close();
}
