package io.floe.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.floe.config.ConnectionConfig;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.io.IOException;
import java.sql.SQLException;
import javax.net.ssl.SSLException;

/**
 * Puts a JDBC driver's failures into this driver's terms, with the connection's name and no secret.
 */
record JdbcErrors(ConnectionConfig.Jdbc config, Redactor redactor) {
  FloeException ofConnect(Throwable failure) {
    String problem =
        "The connection %s could not be opened with %s: %s"
            .formatted(config.name(), config.url(), message(failure));
    if (state(failure).startsWith("28")
        || problem.matches(".*(no password was provided|Login failed).*")) {
      return new FloeException(ErrorCode.LOGIN_REFUSED, problem, "Check the user and the password");
    }
    return Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance)
        ? new FloeException(
            ErrorCode.TLS_FAILED,
            problem,
            "Check the TLS parameters of url, and that the server's certificate is trusted")
        : new FloeException(
            ErrorCode.CONNECTION_FAILED,
            problem,
            "Check that the server is running, and the host, port and database in url");
  }

  FloeException ofCall(SQLException failure) {
    String message = message(failure);
    String problem =
        "The connection %s failed with SQLState %s: %s"
            .formatted(config.name(), state(failure), message);
    DatabaseFault fault = new DatabaseFault(0, false, message);
    return state(failure).matches("08...|57P0.")
        ? new FloeException(
            ErrorCode.CONNECTION_LOST,
            problem,
            "Run the statement again once the server is up",
            fault)
        : new FloeException(
            ErrorCode.SOURCE_FAILED,
            problem,
            "Correct the cause in the source, then run the statement again",
            fault);
  }

  /** Some drivers repeat the whole URL. */
  private String message(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String text =
        requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
            + (root instanceof IOException && root != failure ? " (" + root + ")" : "");
    return CharMatcher.whitespace()
        .trimAndCollapseFrom(
            redactor.redact(text.replace(config.url().reveal(), config.url().toString())), ' ');
  }

  private static String state(Throwable failure) {
    return failure instanceof SQLException sql
        ? requireNonNullElse(sql.getSQLState(), "HY000")
        : "HY000";
  }
}
