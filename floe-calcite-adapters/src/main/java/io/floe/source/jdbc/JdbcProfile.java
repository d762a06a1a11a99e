package io.floe.source.jdbc;

import io.floe.batch.Cancellation;
import io.floe.error.FloeException;
import io.floe.source.CatalogRows;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** All that is particular to one database and its JDBC driver. */
public interface JdbcProfile {
  Dialect dialect();

  SourceCatalog catalog(CatalogRows rows);

  Connection connect();

  /** Runs a step again while the server cannot be reached, within bounds. */
  <T> T reconnecting(Cancellation cancellation, Supplier<T> step);

  /** A statement that streams its rows, and sends its SQL as it is. */
  Statement statement(Connection connection, Map<String, String> settings) throws SQLException;

  /** The query with one more column in front, or as it is. */
  String framed(String select);

  /** Throws unless that column shows the row to be one. */
  void checkFrame(ResultSet rows) throws SQLException;

  /** The server's own error for a query whose result broke off, if it can still be found. */
  Optional<FloeException> lateError(Statement statement);

  /** Tries to have the server stop the query of a statement whose connection has been closed. */
  void kill(Statement statement);

  /** Puts a failure of the database or its driver into this driver's terms. */
  FloeException explain(Throwable failure);
}
