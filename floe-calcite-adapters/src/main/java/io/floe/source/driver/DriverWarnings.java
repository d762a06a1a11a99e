package io.floe.source.driver;

import io.floe.batch.Execution;
import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.error.Redactor;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Passes on what a driver warns of during one query, once for each SQLState. */
public final class DriverWarnings {
  /** A value was cut, a row failed, or Db2 could not convert a value and gave NULL. */
  private static final Pattern LOSS =
      Pattern.compile("01004|01S01|01S07|22...|015(17|19|20|34|64|65)");

  /** An aggregate skipped a NULL, or the driver chose another value for an option. */
  private static final Set<String> HARMLESS = Set.of("01003", "01S02");

  private final String connection;
  private final Redactor redactor;
  private final Execution execution;
  private final Set<String> seen = new HashSet<>();

  public DriverWarnings(String connection, Redactor redactor, Execution execution) {
    this.connection = connection;
    this.redactor = redactor;
    this.execution = execution;
  }

  public void ofStatement(String state, String message) {
    if (!HARMLESS.contains(state) && seen.add(state)) {
      execution.warn(
          ErrorCode.SOURCE_WARNED.warning(
              "The connection %s warned with SQLState %s: %s"
                  .formatted(connection, state, words(state, message))));
    }
  }

  /** For a warning that came with a row. It throws if a value of the row was changed. */
  public void ofRow(String state, String message) {
    if (LOSS.matcher(state).matches()) {
      String words = words(state, message);
      throw new FloeException(
          ErrorCode.SOURCE_FAILED,
          "The driver of the connection %s cut a value or could not read it, and warned with SQLState %s: %s"
              .formatted(connection, state, words),
          "Correct the value in the source, or convert its column to text in a query",
          new DatabaseFault(0, false, words));
    }
    ofStatement(state, message);
  }

  private String words(String state, String message) {
    return SourceErrors.withoutValues(state, redactor.redact(message));
  }
}
