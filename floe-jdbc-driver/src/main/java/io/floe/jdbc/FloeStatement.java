package io.floe.jdbc;

import io.floe.batch.Cancellation;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.Outcome;
import io.floe.sql.Request;
import io.floe.sql.Rows;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** Runs commands on the session. One thread executes, and any may cancel or close. */
class FloeStatement extends AvaticaStatement implements Guard.Owner {
  private final FloeConnection owner;
  private final Guard guard = new Guard(this);
  private final Warnings warnings = new Warnings();
  private volatile Cancellation running = new Cancellation();

  FloeStatement(FloeConnection connection) {
    super(
        connection,
        null,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        ResultSet.HOLD_CURSORS_OVER_COMMIT);
    this.owner = connection;
    this.updateCount = -1;
  }

  @Override
  public Guard guard() {
    return guard;
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(parse(sql), List.of());
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(parse(sql), List.of());
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(parse(sql), List.of());
  }

  @Override
  public void addBatch(String sql) {
    throw batchRefusal();
  }

  @Override
  public long[] executeLargeBatch() {
    throw batchRefusal();
  }

  @Override
  @SuppressWarnings(
      "UnsynchronizedOverridesSynchronized") // The running statement holds the monitor.
  public void cancel() throws SQLException {
    checkOpen();
    running.cancel();
  }

  @Override
  @SuppressWarnings(
      "UnsynchronizedOverridesSynchronized") // Likewise; the inherited close waits for it.
  public void close() throws SQLException {
    running.cancel();
    super.close();
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    boolean more = super.getMoreResults(current);
    openResultSet = null;
    return more;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings.first();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings.clear();
  }

  static FloeException batchRefusal() {
    return FloeException.unsupported(
        "A JDBC batch", "Load with INSERT ... SELECT, or with several rows in one VALUES");
  }

  /**
   * The wrong kind of statement is refused before it runs, so a load is never hidden by an error.
   */
  final ResultSet query(Command command, List<@Nullable Object> parameters) throws SQLException {
    if (!command.returnsRows()) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "executeQuery was given a statement that returns no rows",
          "Use execute or executeUpdate");
    }
    run(command, parameters);
    return openResultSet;
  }

  final long update(Command command, List<@Nullable Object> parameters) throws SQLException {
    if (command.returnsRows()) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "executeUpdate was given a statement that returns rows",
          "Use execute or executeQuery");
    }
    run(command, parameters);
    return updateCount;
  }

  /** Returns whether there is a result set. */
  final synchronized boolean run(Command command, List<@Nullable Object> parameters)
      throws SQLException {
    checkOpen();
    if (command instanceof Command.Planned planned
        && !planned.returnsRows()
        && owner.isReadOnly()) {
      throw new FloeException(
          ErrorCode.READ_ONLY,
          "The connection is read-only, so INSERT is refused",
          "Call setReadOnly(false)");
    }
    discardResult();
    running = new Cancellation();
    Outcome outcome =
        owner
            .session()
            .execute(
                command,
                new Request(
                    parameters,
                    maxRowCount,
                    Duration.ofSeconds(getQueryTimeout()),
                    running,
                    warnings));
    if (outcome instanceof Rows rows) {
      openResultSet = new FloeResultSet(this, rows, running);
      return true;
    }
    updateCount = ((Outcome.Count) outcome).rows();
    return false;
  }

  private Command parse(String sql) throws SQLException {
    checkOpen();
    if (this instanceof PreparedStatement) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE, "A prepared statement takes no other SQL", "Use createStatement");
    }
    Command command = CommandParser.parse(sql);
    if (command.parameterCount() > 0) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE, "The statement has a ? parameter", "Use prepareStatement");
    }
    return command;
  }

  private void discardResult() throws SQLException {
    // Running again is not the completion that would close this statement.
    boolean closing = closeOnCompletion;
    closeOnCompletion = false;
    getMoreResults(CLOSE_CURRENT_RESULT);
    closeOnCompletion = closing;
    warnings.clear();
  }
}
