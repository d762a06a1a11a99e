package io.floe.source.driver;

import io.floe.error.DatabaseFault;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds the code and the remedy for what an ODBC or JDBC driver says. Drivers give most failures to
 * connect one SQLState, so their words decide, which may be translated.
 */
public final class SourceErrors {
  /** The first that matches holds. In a remedy, %s is the key that has the server's address. */
  private static final List<Cause> CAUSES =
      List.of(
          new Cause(
              "no pg_hba\\.conf entry|is not allowed to connect to this",
              ErrorCode.LOGIN_REFUSED,
              "Have the server accept this user from this machine, with the TLS mode of %s"),
          new Cause(
              "permission denied for database|Access denied for user .* to database",
              ErrorCode.LOGIN_REFUSED,
              "Grant the user access to the database, or correct its name in %s"),
          new Cause(
              "^3D000|database \".*\" does not exist|Unknown database|Cannot open database",
              ErrorCode.CONNECTION_FAILED,
              "Correct the database's name in %s"),
          new Cause(
              "^28|authentication failed|no password (supplied|was provided)|Login failed",
              ErrorCode.LOGIN_REFUSED,
              "Check the user and the password"),
          new Cause(
              "certificate|\\b(SSL|ssl\\b|TLS)",
              ErrorCode.TLS_FAILED,
              "Check the TLS parameters of %s, and that the server's certificate is trusted"),
          new Cause(
              "\\[SQLite]",
              ErrorCode.CONNECTION_FAILED,
              "Check that Database in %s names a file that this user can read; a relative path starts at the configuration's folder"));

  private static final Cause UNREACHABLE =
      new Cause(
          "",
          ErrorCode.CONNECTION_FAILED,
          "Check that the server is running and can be reached from here, and the host and port in %s");

  private static final Pattern DENIED =
      Pattern.compile("(?i)permission (was )?denied|command denied|insufficient privileges");

  private record Cause(Pattern words, ErrorCode code, String remedy) {
    Cause(String words, ErrorCode code, String remedy) {
      this(Pattern.compile(words), code, remedy);
    }
  }

  private SourceErrors() {}

  /** Takes the driver's SQLState and words, and the key that has the server's address. */
  public static FloeException ofConnect(String problem, String state, String words, String key) {
    Cause cause =
        CAUSES.stream()
            .filter(known -> known.words.matcher(state + " " + words).find())
            .findFirst()
            .orElse(UNREACHABLE);
    return new FloeException(cause.code, problem, cause.remedy.formatted(key));
  }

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
