package io.floe.source.driver;

import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.regex.Pattern;

/** Finds the error code and the remedy for a call that an ODBC or JDBC driver has refused. */
public final class SourceErrors {
  private static final Pattern DENIED =
      Pattern.compile("(?i)permission (was )?denied|command denied|insufficient privileges");

  private SourceErrors() {}

  /** Takes the driver's SQLState, and its words as they stand in the problem. */
  public static FloeException ofCall(String problem, String state, String words) {
    DatabaseFault fault = new DatabaseFault(0, false, words);
    if (state.matches("08...|57P0.")) {
      return new FloeException(
          ErrorCode.CONNECTION_LOST,
          problem,
          "Run the statement again once the server is up",
          fault);
    }
    String remedy =
        state.matches("0700[12]")
            ? "A driver takes a ? outside quotes for a parameter. In place of an operator that has one, use its function, such as jsonb_exists"
            : state.equals("42501") || DENIED.matcher(words).find()
                ? "Grant the connection's user SELECT on what the query reads"
                : "Correct the cause in the source or in its query, then run the statement again";
    return new FloeException(ErrorCode.SOURCE_FAILED, problem, remedy, fault);
  }
}
