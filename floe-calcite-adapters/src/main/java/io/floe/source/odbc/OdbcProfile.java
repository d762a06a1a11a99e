package io.floe.source.odbc;

import io.floe.batch.BatchStream;
import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.source.FetchFormat;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.Fetcher;
import java.util.List;
import java.util.function.Function;

/**
 * How to read one database through its ODBC driver. With an isolated driver, {@link #catalog} and
 * {@link #read} run in this process and the rest in the child, so they share no state.
 */
public interface OdbcProfile {

  SourceCatalog catalog(DriverMetadata metadata);

  /** Whether text goes to the driver through the wide calls. */
  default boolean isWide() {
    return true;
  }

  /** Adds the attributes that exact, streaming reads depend on, in place of the user's. */
  default ConnectionString tune(ConnectionString string) {
    return string;
  }

  /** Comes after a new connection has run its vendor's session statements. */
  default void initialize(OdbcConnection connection, Execution execution) {}

  /** Comes before an idle connection is used again, and throws if the server has ended it. */
  default void check(OdbcConnection connection) {}

  /** Comes before each query. It throws if the server has ended the connection. */
  default void begin(OdbcConnection connection) {}

  /** Comes after each query. */
  default void end(OdbcConnection connection) {}

  /** Takes the way to run a query as it is. */
  default BatchStream read(
      SourceQuery query, Function<SourceQuery, BatchStream> reader, Execution execution) {
    return reader.apply(query);
  }

  Fetcher fetcher(OdbcStatement statement, List<FetchFormat> formats, Execution execution);

  /** Whether a query must be prepared twice before the names of its types can be asked for. */
  default boolean preparesTwice() {
    return false;
  }
}
