package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;

import io.floe.config.ConnectionConfig;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wraps a JDBC connection to a source, and turns its SQLExceptions into coded errors. */
public final class JdbcConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcConnection.class);

  private final Connection connection;
  private final JdbcErrors errors;

  /** Something that is asked of the driver. */
  @FunctionalInterface
  public interface Call<T> {
    T on(Connection connection) throws SQLException;
  }

  /** The same with no result. */
  @FunctionalInterface
  public interface Step {
    void on(Connection connection) throws SQLException;
  }

  JdbcConnection(ConnectionConfig.Jdbc config, JdbcLogin login, JdbcErrors errors) {
    Driver driver = login.driver().orElseGet(() -> JdbcDrivers.find(config));
    Properties properties = new Properties();
    properties.putAll(login.properties());
    config
        .login()
        .ifPresent(
            user -> properties.putAll(Map.of("user", user.user(), "password", user.password())));
    this.errors = errors;
    try {
      String url = login.url().reveal();
      if (!JdbcDrivers.takes(driver, url)) {
        throw new SQLException(
            "the driver cannot parse this URL, whose values must be percent-encoded");
      }
      this.connection =
          requireNonNull(driver.connect(url, properties), "the driver does not take this URL");
    } catch (SQLException | RuntimeException | LinkageError e) {
      throw errors.ofConnect(e);
    }
  }

  public <T> T call(Call<T> call) {
    try {
      return call.on(connection);
    } catch (SQLException e) {
      throw errors.ofCall(e);
    }
  }

  public void run(Step step) {
    call(
        open -> {
          step.on(open);
          return true;
        });
  }

  /** For a step that a driver may lack, or that may come too late. */
  public void attempt(Step step) {
    try {
      step.on(connection);
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      LOG.debug("A dispensable call failed with {}", e.getClass().getName());
    }
  }

  /** Runs a quick statement of this driver's own. */
  void execute(String sql) {
    run(
        open -> {
          try (Statement statement = open.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  /** Breaks the connection from any thread. A close would first read the rest of a result. */
  public void abort() {
    attempt(open -> open.abort(Runnable::run));
  }

  @Override
  public void close() {
    attempt(Connection::close);
  }
}
