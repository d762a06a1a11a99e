package io.floe.source.driver;

import io.floe.batch.ColumnAppender;
import java.util.List;

/** One way of moving a result's rows into vectors. */
public interface Fetcher extends AutoCloseable {
  /** Fills a batch up to the execution's limits, and returns its rows: none only at the end. */
  int fill(List<ColumnAppender> columns, int mostRows);

  @Override
  void close();
}
