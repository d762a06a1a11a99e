package io.floe.jdbc;

import com.google.common.primitives.Longs;
import io.floe.batch.Cancellation;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.Outcome;
import io.floe.sql.Request;
import io.floe.sql.Rows;
import io.floe.sql.parse.Command;
import io.floe.sql.parse.CommandParser;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** Runs commands on the session. One thread executes, and any may cancel or close. */
class FloeStatement extends AvaticaStatement implements Guard.Owner {
  private final FloeConnection owner;
  private final Guard guard = new Guard(this);
  private final Warnings warnings = new Warnings();
  private final List<Command> commands = new ArrayList<>();
  private volatile Cancellation running = new Cancellation();

  /** One execution within a batch. */
  record Step(Command command, List<List<@Nullable Object>> sets) {}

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
  public void addBatch(String sql) throws SQLException {
    commands.add(parse(sql));
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    commands.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<Command> batch = List.copyOf(commands);
    clearBatch();
    return runBatch(batch.stream().map(command -> new Step(command, List.of(List.of()))).toList());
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

  /** Stops at the first step that fails, and tells the counts of those before it. */
  final synchronized long[] runBatch(List<Step> steps) throws SQLException {
    begin();
    List<Long> counts = new ArrayList<>();
    try {
      steps.forEach(step -> checkCounts(step.command, "executeBatch"));
      for (Step step : steps) {
        running.check();
        counts.addAll(((Outcome.Count) execute(step)).rows());
      }
    } catch (FloeException e) {
      SQLException cause = e.toSqlException();
      throw new BatchUpdateException(
          cause.getMessage(),
          cause.getSQLState(),
          cause.getErrorCode(),
          Longs.toArray(counts),
          cause);
    }
    return Longs.toArray(counts);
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
    checkCounts(command, "executeUpdate");
    run(command, parameters);
    return updateCount;
  }

  /** Returns whether there is a result set. */
  final synchronized boolean run(Command command, List<@Nullable Object> parameters)
      throws SQLException {
    begin();
    Outcome outcome = execute(new Step(command, List.of(parameters)));
    if (outcome instanceof Rows rows) {
      openResultSet = new FloeResultSet(this, rows, running);
      return true;
    }
    updateCount = ((Outcome.Count) outcome).rows().get(0);
    return false;
  }

  private Outcome execute(Step step) throws SQLException {
    if (step.command.writes() && owner.isReadOnly()) {
      throw new FloeException(
          ErrorCode.READ_ONLY,
          "The connection is read-only, and this statement writes",
          "Call setReadOnly(false)");
    }
    return owner
        .session()
        .execute(
            step.command,
            new Request(
                step.sets, maxRowCount, Duration.ofSeconds(getQueryTimeout()), running, warnings));
  }

  private static void checkCounts(Command command, String method) {
    if (command.returnsRows()) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          method + " was given a statement that returns rows",
          "Use execute or executeQuery");
    }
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

  private void begin() throws SQLException {
    checkOpen();
    // Running again is not the completion that would close this statement.
    boolean closing = closeOnCompletion;
    closeOnCompletion = false;
    getMoreResults(CLOSE_CURRENT_RESULT);
    closeOnCompletion = closing;
    warnings.clear();
    running = new Cancellation();
  }
}
