package io.floe.source.driver;

import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.regex.Pattern;

/** Finds the error code and the remedy for a call that an ODBC or JDBC driver has refused. */
public final class SourceErrors {
  private static final Pattern DENIED =
      Pattern.compile("(?i)permission (was )?denied|command denied|insufficient privileges");

  /** The states of errors about names, grants, connections and resources, which quote no row. */
  private static final Pattern OF_NO_ROW =
      Pattern.compile("(0[78A]|2[58]|3.|4[02]|5.|IM)...|HYT0.");

  /** What drivers put before the database's own words. */
  private static final Pattern PREFIX =
      Pattern.compile("(\\[[^\\]]*+]|\\(conn=\\d++\\)|ERROR:|[A-Z]{3}-\\d++:| )*+");

  /**
   * The server has gone or has ended the session, in states and in the words of drivers that give
   * none.
   */
  private static final Pattern LOST =
      Pattern.compile(
          "^(08...|57P0.) |Lost connection to|server has gone away|ORA-0(3113|3114|3135)");

  /** A deadlock, a lock that was not granted, or a time limit. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)^(40001|40P01|55P03|57014|57033|70100|HYT0.) |deadlock|lock wait timeout|database is locked|execution time exceeded");

  private SourceErrors() {}

  /** Takes what failed, and the driver's SQLState and message. */
  public static FloeException ofCall(String failure, String state, String message) {
    String words = withoutValues(state, message);
    String problem = "%s with SQLState %s: %s".formatted(failure, state, words);
    boolean lost = LOST.matcher(state + " " + words).find();
    DatabaseFault fault =
        new DatabaseFault(0, lost || PASSING.matcher(state + " " + words).find(), words);
    if (lost) {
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

  /** A database quotes the value that it failed on, or puts it after a colon. */
  static String withoutValues(String state, String message) {
    if (OF_NO_ROW.matcher(state).matches() || message.contains(": syntax error")) {
      return message;
    }
    if (state.matches("P0...|45...")) {
      return "a function raised an error. Its message may quote a row, and is in the database's log";
    }
    String words = PREFIX.matcher(message).replaceFirst("");
    String unquoted =
        words
            .replaceFirst("(?s)(?<![A-Za-z])([\"'])(.*\\1|.*)", "...")
            .replaceFirst("(?s)\\b(DETAIL|Detail|CONTEXT|Where):.*", "");
    return message.substring(0, message.length() - words.length())
        + (state.startsWith("2")
                ? unquoted.replaceFirst("(?s):.*", "").replaceAll("\\b\\d[\\d.:-]*", "...")
                : unquoted)
            .strip();
  }
}
