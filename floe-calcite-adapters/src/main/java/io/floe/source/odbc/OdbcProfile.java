package io.floe.source.odbc;

import io.floe.batch.Execution;
import io.floe.config.ConnectionString;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import io.floe.source.Wire;
import java.util.List;
import java.util.Optional;

/** All that is particular to one database and its ODBC driver. */
interface OdbcProfile extends Dialect, SourceCatalog {
  /** Whether text goes to the driver through the wide calls. */
  boolean isWide();

  /** Adds the attributes that exact, streaming reads depend on, in place of the user's. */
  ConnectionString tune(ConnectionString string);

  /**
   * Prepares a new connection's session. The schema is where a query's bare names are looked for
   * first.
   */
  void initialize(OdbcConnection connection, Optional<String> schema, Execution execution);

  Fetcher fetcher(OdbcStatement statement, List<Wire> wires, Execution execution);

  /** A statement that, from another connection, stops a fetch which SQLCancel cannot reach. */
  Optional<String> interruption(String cursorName);
}
