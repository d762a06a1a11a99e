package io.floe.source.jdbc;

import io.floe.error.FloeException;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** All that is particular to one database and its JDBC driver. */
public interface JdbcProfile extends Dialect, SourceCatalog {
  Connection connect();

  /** A statement that streams its rows, and sends its SQL as it is. */
  Statement statement(Connection connection, Map<String, String> settings) throws SQLException;

  /** Tells the server to stop the query of a statement whose connection has been closed. */
  void kill(Statement statement, Connection other) throws SQLException;

  /** Puts a failure of the database or its driver into this driver's terms. */
  FloeException explain(Throwable failure);
}
