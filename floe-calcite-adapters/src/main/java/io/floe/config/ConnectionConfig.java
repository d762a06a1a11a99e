package io.floe.config;

import io.floe.config.option.Options;
import io.floe.error.FloeException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The configuration of one database connection, which SQL sees as a schema of the same name. */
public sealed interface ConnectionConfig {
  String name();

  Kind kind();

  ConnectionConfig named(String other);

  /** The kind of connection, named as the key of its YAML block. */
  enum Kind {
    ODBC,
    JDBC,
    CLICKHOUSE
  }

  /** A database that is only read, through a driver of its own. */
  sealed interface ReadOnly extends ConnectionConfig {
    SourceOptions options();
  }

  /**
   * A source behind an ODBC driver.
   *
   * @param childEnvironment present if the driver runs in a child process: the variables that it
   *     gets beyond this one's
   */
  record Odbc(
      String name,
      ConnectionString connectionString,
      Optional<Map<String, String>> childEnvironment,
      SourceOptions options)
      implements ReadOnly {
    @Override
    public Kind kind() {
      return Kind.ODBC;
    }

    @Override
    public ConnectionConfig named(String other) {
      return new Odbc(other, connectionString, childEnvironment, options);
    }
  }

  /**
   * A source behind a JDBC driver.
   *
   * @param jars the files and folders that hold the driver; none for one on the class path
   */
  record Jdbc(
      String name, JdbcUrl url, Optional<Login> login, List<Path> jars, SourceOptions options)
      implements ReadOnly {
    @Override
    public Kind kind() {
      return Kind.JDBC;
    }

    @Override
    public ConnectionConfig named(String other) {
      return new Jdbc(other, url, login, jars, options);
    }
  }

  /**
   * A ClickHouse server, to read and to load.
   *
   * @param nodes the URLs of its cluster's servers
   */
  record ClickHouse(
      String name,
      URI url,
      List<URI> nodes,
      String database,
      Login login,
      Options settings,
      TransportOptions transport)
      implements ConnectionConfig {
    @Override
    public Kind kind() {
      return Kind.CLICKHOUSE;
    }

    @Override
    public ConnectionConfig named(String other) {
      return new ClickHouse(other, url, nodes, database, login, settings, transport);
    }

    /** Whether its user has no password, and ClickHouse is to know it by its certificate. */
    public boolean logsInByCertificate() {
      return transport.certificate().isPresent()
          && url.getScheme().equals("https")
          && login.password().isEmpty()
          && !login.user().equals("default");
    }

    /** The same connection to another of its databases. */
    public ClickHouse in(String other) {
      return new ClickHouse(name, url, List.of(), other, login, settings, transport);
    }

    /** The same connection to one of its nodes. */
    public ClickHouse at(URI node) {
      return new ClickHouse(name, node, List.of(), database, login, settings, transport);
    }
  }

  /**
   * A connection whose configuration uses a variable that is not set, or a password's file that
   * cannot be read. It fails only the statements that name it.
   */
  record Unresolved(String name, Kind kind, FloeException reason) implements ConnectionConfig {
    @Override
    public ConnectionConfig named(String other) {
      return new Unresolved(other, kind, reason);
    }
  }
}
