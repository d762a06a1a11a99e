package io.floe.config;

import io.floe.error.FloeException;
import java.net.URI;
import java.util.Optional;

/** One database, which is an SQL schema of the same name. */
public sealed interface ConnectionConfig {
  String name();

  /**
   * A source behind an ODBC driver.
   *
   * @param fetchSize the most rows in one batch
   */
  record Odbc(
      String name, ConnectionString connectionString, Optional<String> schema, int fetchSize)
      implements ConnectionConfig {}

  /** A ClickHouse server, to read and to load. */
  record ClickHouse(String name, URI url, String database, Login login, Options settings)
      implements ConnectionConfig {}

  /** A connection that lacks a variable. It fails only the statements that name it. */
  record Unresolved(String name, boolean isClickHouse, FloeException reason)
      implements ConnectionConfig {}
}
