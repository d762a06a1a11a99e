package io.floe.error;

import com.google.common.base.Throwables;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.Arrays;
import java.util.Optional;

/**
 * An error with a code, a description of the problem and a remedy. It is unchecked because it
 * passes through Calcite's callbacks, and becomes an {@link SQLException} at the JDBC boundary.
 *
 * <p>A database's own exception is never attached as the cause, since a stack trace would print it
 * unredacted.
 */
public final class FloeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String problem;
  private final String remedy;
  private final DatabaseFault fault;

  public FloeException(ErrorCode code, String problem, String remedy) {
    this(code, problem, remedy, DatabaseFault.NONE);
  }

  public FloeException(ErrorCode code, String problem, String remedy, DatabaseFault fault) {
    super((code.label() + ": " + sentence(problem) + " " + sentence(remedy)).strip());
    this.code = code;
    this.problem = sentence(problem);
    this.remedy = remedy;
    this.fault = fault;
  }

  /** Refuses, by name, something that this version does not do. */
  public static FloeException unsupported(String feature, String remedy) {
    return new FloeException(ErrorCode.NOT_SUPPORTED, feature + " is not supported", remedy);
  }

  /** The failure that a library wrapped in its own exceptions, if there is one. */
  public static Optional<FloeException> within(Throwable thrown) {
    return Throwables.getCausalChain(thrown).stream()
        .filter(FloeException.class::isInstance)
        .map(FloeException.class::cast)
        .findFirst();
  }

  /** As {@link #within}, but any other exception becomes an internal or out-of-memory error. */
  public static FloeException from(Throwable thrown) {
    return within(thrown).orElseGet(() -> unexpected(thrown));
  }

  public ErrorCode code() {
    return code;
  }

  /** The message without its code and remedy. */
  public String problem() {
    return problem;
  }

  /** What the user can do about it, as a sentence. */
  public String remedy() {
    return sentence(remedy);
  }

  /** The same failure, with a sentence in front that says where it happened. */
  public FloeException after(String context) {
    FloeException told = new FloeException(code, sentence(context) + " " + problem, remedy, fault);
    told.initCause(getCause());
    told.setStackTrace(getStackTrace());
    return told;
  }

  public DatabaseFault fault() {
    return fault;
  }

  /** The same failure, no longer marked as transient, for when the retries are used up. */
  public FloeException lasting() {
    return new FloeException(
        code, problem, remedy, new DatabaseFault(fault.number(), false, fault.message()));
  }

  /** The same failure without a database's or a library's own words, which may quote a value. */
  public FloeException redacted() {
    FloeException told =
        new FloeException(
            code,
            fault.message().isEmpty()
                ? problem
                : problem.replace(
                    fault.message(),
                    "its message is withheld, since it may quote a value that the entity masks"),
            remedy,
            new DatabaseFault(fault.number(), fault.passing(), ""));
    told.setStackTrace(
        getCause() == null ? getStackTrace() : Throwables.getRootCause(this).getStackTrace());
    return told;
  }

  /** Picks the subclass that JDBC assigns to the SQLState's class. */
  public SQLException toSqlException() {
    String message = getMessage();
    String state = code.sqlState();
    int number = code.number();
    SQLException converted =
        switch (state.substring(0, 2)) {
          case "08" -> new SQLNonTransientConnectionException(message, state, number);
          case "0A" -> new SQLFeatureNotSupportedException(message, state, number);
          case "22" -> new SQLDataException(message, state, number);
          case "23" -> new SQLIntegrityConstraintViolationException(message, state, number);
          case "28" -> new SQLInvalidAuthorizationSpecException(message, state, number);
          case "42" -> new SQLSyntaxErrorException(message, state, number);
          default ->
              code == ErrorCode.TIMED_OUT
                  ? new SQLTimeoutException(message, state, number)
                  : new SQLException(message, state, number);
        };
    converted.initCause(getCause());
    converted.setStackTrace(getStackTrace());
    Arrays.stream(getSuppressed()).forEach(converted::addSuppressed);
    return converted;
  }

  private static FloeException unexpected(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      return new FloeException(
          ErrorCode.MEMORY_LIMIT,
          "The JVM ran out of memory",
          "Raise -Xmx, or lower floe.batch_rows");
    }
    FloeException internal =
        new FloeException(
            ErrorCode.INTERNAL,
            "The driver failed with " + thrown.getClass().getSimpleName(),
            "This is a fault in Floe JDBC: please report it with the stack trace");
    internal.initCause(thrown);
    return internal;
  }

  private static String sentence(String text) {
    String stripped = text.strip();
    return stripped.isEmpty() || stripped.endsWith(".") || stripped.endsWith("?")
        ? stripped
        : stripped + ".";
  }
}
