package io.floe.source.jdbc;

import io.floe.batch.Execution;
import io.floe.config.ConnectionConfig;
import io.floe.source.Dialect;
import io.floe.source.SourceCatalog;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverMetadata;
import io.floe.source.driver.Product;
import io.floe.source.vendor.Sessions;
import io.floe.source.vendor.generic.GenericCatalog;
import io.floe.source.vendor.mariadb.MariaDbCatalog;
import io.floe.source.vendor.mariadb.MariaDbDialect;
import io.floe.source.vendor.postgresql.PostgresCatalog;
import io.floe.source.vendor.postgresql.PostgresDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All that is particular to one database behind JDBC.
 *
 * @param session what a new connection runs
 * @param isKnown whether it takes SET TRANSACTION READ ONLY
 */
record JdbcProfile(
    Dialect dialect,
    Function<DriverMetadata, SourceCatalog> catalog,
    List<String> session,
    boolean isKnown,
    Way way) {
  private static final int PING_SECONDS = 5;

  /** How rows are asked for. */
  enum Way {
    STATEMENT,
    /** For a binary protocol. It takes a ? for a parameter, so it is not the rule. */
    PREPARED,
    COPY
  }

  static JdbcProfile of(
      Product product, ConnectionConfig.Jdbc config, Function<Product, Dialect> otherDialects) {
    Optional<String> schema = config.options().schema();
    boolean bundled = BundledPostgres.serves(config);
    return switch (config.options().generic() ? "" : product.name()) {
      case "PostgreSQL" ->
          new JdbcProfile(
              new PostgresDialect(),
              metadata -> new PostgresCatalog(metadata, bundled),
              Sessions.postgres(schema),
              true,
              bundled ? Way.COPY : Way.STATEMENT);
      case "MariaDB" ->
          new JdbcProfile(
              new MariaDbDialect(),
              metadata -> new MariaDbCatalog(metadata, metadata::describe),
              Sessions.mariaDb(schema),
              true,
              Way.STATEMENT);
      default -> {
        Dialect dialect = otherDialects.apply(product);
        yield new JdbcProfile(
            dialect,
            metadata -> new GenericCatalog(product, dialect, metadata),
            List.of(),
            false,
            config.url().speaksMySql() ? Way.PREPARED : Way.STATEMENT);
      }
    };
  }

  /** Outside a transaction, some drivers hold a whole result in memory. */
  void initialize(JdbcConnection connection) {
    session.forEach(connection::execute);
    if (!isKnown) {
      connection.attempt(open -> open.setReadOnly(true));
    }
    connection.attempt(open -> open.setAutoCommit(false));
  }

  void begin(JdbcConnection connection) {
    if (isKnown) {
      connection.execute("SET TRANSACTION READ ONLY");
      return;
    }
    connection.run(
        open -> {
          if (!open.isValid(PING_SECONDS)) {
            throw new SQLException("the connection does not answer", "08003");
          }
        });
  }

  void end(JdbcConnection connection) {
    connection.run(
        open -> {
          if (!open.getAutoCommit()) {
            open.rollback();
          }
        });
  }

  JdbcFetcher fetcher(JdbcConnection connection, SourceQuery query, Execution execution) {
    return way == Way.COPY
        ? new CopyFetcher(connection, query, execution)
        : new ResultFetcher(connection, query, way == Way.PREPARED, execution);
  }
}
