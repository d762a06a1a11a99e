package io.floe.config;

import io.floe.error.FloeException;
import java.net.URI;
import java.time.ZoneId;
import java.util.Optional;

/** One database, which is an SQL schema of the same name. */
public sealed interface ConnectionConfig {
  String name();

  Kind kind();

  ConnectionConfig named(String other);

  /** The key of a connection's block. */
  enum Kind {
    ODBC,
    CLICKHOUSE
  }

  /**
   * A source behind an ODBC driver.
   *
   * @param fetchSize the most rows in one batch
   * @param zone of the timestamps that carry none
   * @param generic whether it gets the generic profile, whatever database its driver names
   */
  record Odbc(
      String name,
      ConnectionString connectionString,
      Optional<String> schema,
      int fetchSize,
      ZoneId zone,
      boolean generic)
      implements ConnectionConfig {
    @Override
    public Kind kind() {
      return Kind.ODBC;
    }

    @Override
    public ConnectionConfig named(String other) {
      return new Odbc(other, connectionString, schema, fetchSize, zone, generic);
    }
  }

  /** A ClickHouse server, to read and to load. */
  record ClickHouse(
      String name, URI url, String database, Login login, Options settings, Transport transport)
      implements ConnectionConfig {
    @Override
    public Kind kind() {
      return Kind.CLICKHOUSE;
    }

    @Override
    public ConnectionConfig named(String other) {
      return new ClickHouse(other, url, database, login, settings, transport);
    }
  }

  /** A connection that lacks a variable. It fails only the statements that name it. */
  record Unresolved(String name, Kind kind, FloeException reason) implements ConnectionConfig {
    @Override
    public ConnectionConfig named(String other) {
      return new Unresolved(other, kind, reason);
    }
  }
}
