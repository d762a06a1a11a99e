package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.floe.batch.Execution;
import io.floe.source.driver.DriverWarnings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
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

  /** Something that a driver may be unable to tell. */
  @FunctionalInterface
  public interface Question<T> {
    @Nullable T ask() throws SQLException;
  }

  /** The driver's answer, or the other value if it has none. */
  public static <T> T optional(Question<T> question, T otherwise) {
    try {
      return requireNonNullElse(question.ask(), otherwise);
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      return otherwise;
    }
  }

  JdbcConnection(Driver driver, JdbcLogin login, JdbcErrors errors) {
    Properties properties = new Properties();
    properties.putAll(login.properties());
    errors
        .config()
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
    } catch (UnsupportedOperationException | AbstractMethodError e) {
      throw errors.ofCall(new SQLException("its driver lacks a call: " + e.getMessage(), "0A000"));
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

  DriverWarnings warnings(Execution execution) {
    return new DriverWarnings(errors.config().name(), errors.redactor(), execution);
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
