package io.floe.source.jdbc;

import io.floe.source.driver.Fetcher;

/**
 * A fetcher that starts its own query. If it is closed before the end, it breaks its connection.
 */
public interface JdbcFetcher extends Fetcher {
  void start();

  /** Asks the server to stop the query, from any thread. */
  void cancel();
}
