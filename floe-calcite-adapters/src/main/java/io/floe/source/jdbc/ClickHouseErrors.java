package io.floe.source.jdbc;

import com.clickhouse.client.api.ServerException;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.floe.config.ConnectionConfig;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Puts ClickHouse's failures into the driver's terms, with the connection's name and no secret. */
public record ClickHouseErrors(ConnectionConfig.ClickHouse config, Redactor redactor) {
  private static final Set<Integer> LOGIN_CODES = Set.of(192, 193, 194, 195, 516);
  private static final int UNKNOWN_DATABASE = 81;
  private static final int ACCESS_DENIED = 497;

  /** ClickHouse's own error code, if it was the server that refused. */
  public static Optional<Integer> serverCode(Throwable failure) {
    return fromServer(failure).map(ServerException::getCode);
  }

  /** The last argument may take more out of the server's message. */
  public FloeException of(Throwable failure, UnaryOperator<String> censor) {
    Optional<FloeException> known = FloeException.within(failure);
    if (known.isPresent()) {
      return known.get();
    }
    Optional<ServerException> server = fromServer(failure);
    if (server.isEmpty()) {
      return new FloeException(
          ErrorCode.CONNECTION_LOST,
          "The connection %s to ClickHouse at %s broke off: %s"
              .formatted(config.name(), config.url(), rootMessage(failure)),
          "Check that the server is running, and its log for the cause, then run the statement again");
    }
    String message =
        redactor
            .redact(String.valueOf(server.get().getMessage()))
            .replaceFirst("(?s) *\\(version \\d.*", "");
    String problem = "ClickHouse refused a request of the connection " + config.name() + ": ";
    int code = server.get().getCode();
    if (LOGIN_CODES.contains(code)) {
      return new FloeException(
          ErrorCode.LOGIN_REFUSED,
          problem + "the login of " + config.login() + " failed",
          "Check the user and the password");
    }
    return new FloeException(
        ErrorCode.CLICKHOUSE_FAILED,
        problem + censor.apply(CharMatcher.whitespace().trimAndCollapseFrom(message, ' ')),
        switch (code) {
          case UNKNOWN_DATABASE -> "Create the database, or correct its name in the configuration";
          case ACCESS_DENIED -> "Grant the privilege to " + config.login();
          default -> "Correct the cause, then run the statement again";
        });
  }

  FloeException ofConnect(Throwable failure) {
    if (fromServer(failure).isPresent()) {
      return of(failure, UnaryOperator.identity());
    }
    return new FloeException(
        ErrorCode.CONNECTION_FAILED,
        "The connection %s could not reach ClickHouse at %s: %s"
            .formatted(config.name(), config.url(), rootMessage(failure)),
        "Check that the server is running, and that url has its HTTP port, usually 8123");
  }

  private String rootMessage(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return redactor.redact(
        root instanceof IOException && root.getMessage() != null
            ? root.getMessage()
            : root.getClass().getSimpleName());
  }

  private static Optional<ServerException> fromServer(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(ServerException.class::isInstance)
        .map(ServerException.class::cast)
        .filter(server -> server.getCode() != ServerException.CODE_UNKNOWN)
        .findFirst();
  }
}
