package io.floe.cli;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop. A shutdown hook would not do: the load
 * needs a JVM that is not shutting down in order to clean up, and its outcome sets the exit code.
 */
final class StopSignals {
  /** A cancel is repeated, since JDBC forgets one that comes before the statement starts. */
  static final Duration CANCEL_INTERVAL = Duration.ofMillis(100);

  /** Tools such as timeout send a signal twice, to the process and to its group. */
  private static final Duration ECHO = Duration.ofSeconds(1);

  private static final int ENDED_BY_SIGINT = 130;

  private volatile @Nullable Instant first;

  private StopSignals() {}

  static StopSignals install() {
    StopSignals signals = new StopSignals();
    Signals.register("TERM", signals::note);
    Signals.register("HUP", signals::note);
    Signals.register("INT", signals::interrupt);
    return signals;
  }

  boolean received() {
    return first != null;
  }

  /** For a caller that runs the statement itself. It lasts until the statement is closed. */
  void forwardTo(Statement statement) {
    Thread forwarder = new Thread(() -> cancelOnRequest(statement), "floe-cancel");
    forwarder.setDaemon(true);
    forwarder.start();
  }

  private void cancelOnRequest(Statement statement) {
    try {
      while (!statement.isClosed()) {
        if (received()) {
          statement.cancel();
        }
        Thread.sleep(CANCEL_INTERVAL.toMillis());
      }
    } catch (SQLException | InterruptedException closedMeanwhile) {
      // Nothing is left to cancel.
    }
  }

  /** Returns when the first one came. */
  private synchronized Instant note() {
    Instant at = requireNonNullElse(first, Instant.now());
    first = at;
    return at;
  }

  /** The way out where a database's driver does not heed the cancel. */
  private void interrupt() {
    if (note().plus(ECHO).isBefore(Instant.now())) {
      System.err.println();
      System.err.println(
          "Ended at once. floe.runs has the target's state, and the next load removes the staging table.");
      Runtime.getRuntime().halt(ENDED_BY_SIGINT);
    }
  }
}
