package io.floe.source.driver;

import io.floe.batch.ColumnAppender;
import java.util.List;

/** Moves the rows of a driver's result into Arrow vectors. */
public interface Fetcher extends AutoCloseable {
  /** Fills a batch up to the execution's limits, and returns its rows: none only at the end. */
  int fill(List<ColumnAppender> columns, int mostRows);

  @Override
  void close();
}
