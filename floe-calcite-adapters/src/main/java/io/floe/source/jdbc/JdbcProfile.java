package io.floe.source.jdbc;

import io.floe.batch.Execution;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverMetadata;

/** How to read one database through its JDBC driver. */
public interface JdbcProfile {
  SourceCatalog catalog(DriverMetadata metadata);

  /** Comes after a new connection has run its vendor's session statements. */
  default void initialize(JdbcConnection connection) {}

  /** Comes before each query. It throws if the server has ended the connection. */
  default void begin(JdbcConnection connection) {
    connection.execute("SET TRANSACTION READ ONLY");
  }

  JdbcFetcher fetcher(JdbcConnection connection, SourceQuery query, Execution execution);
}
