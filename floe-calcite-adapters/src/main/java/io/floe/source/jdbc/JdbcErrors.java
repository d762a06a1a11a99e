package io.floe.source.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.floe.config.ConnectionConfig;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import io.floe.source.driver.LoginFailure;
import io.floe.source.driver.SourceErrors;
import io.floe.source.driver.VendorList;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.List;

/** Turns a JDBC driver's failures into coded errors that name the connection and hold no secret. */
record JdbcErrors(ConnectionConfig.Jdbc config, Redactor redactor, VendorList vendors) {
  FloeException ofConnect(Throwable failure) {
    String message = message(failure);
    List<String> causes =
        Throwables.getCausalChain(failure).stream()
            .map(cause -> cause.getClass().getSimpleName())
            .toList();
    return LoginFailure.of(state(failure), message + causes, vendors)
        .toException(
            "The connection %s could not be opened with %s: %s"
                .formatted(config.name(), config.url(), message),
            "url");
  }

  FloeException ofCall(SQLException failure) {
    return SourceErrors.ofCall(
        "The connection %s failed".formatted(config.name()), state(failure), message(failure));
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
    String byClass =
        failure instanceof SQLRecoverableException
                || failure instanceof SQLTransientConnectionException
            ? "08S01"
            : failure instanceof SQLTimeoutException ? "HYT00" : "HY000";
    return failure instanceof SQLException sql
        ? requireNonNullElse(sql.getSQLState(), byClass)
        : byClass;
  }
}
