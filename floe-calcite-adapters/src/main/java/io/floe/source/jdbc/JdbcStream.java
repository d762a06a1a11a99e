package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.batch.RowStream;
import io.floe.error.FloeException;
import io.floe.source.Spare;
import io.floe.source.Wire;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.jspecify.annotations.Nullable;

/** The rows of one running JDBC query. */
final class JdbcStream implements BatchStream {
  private final JdbcProfile profile;
  private final List<Wire> wires;

  private final Execution execution;
  private final Connection connection;
  private final Spare<Connection> spare;
  private final Cancellation.Registration cancel;
  private @Nullable Statement statement;
  private @Nullable ResultSet results;
  private boolean ended;

  /** Owns the connection, and gives it back if the result was read to its end. */
  JdbcStream(
      JdbcProfile profile,
      Connection connection,
      Spare<Connection> spare,
      List<Wire> wires,
      Execution execution) {
    this.profile = profile;
    this.connection = connection;
    this.spare = spare;
    this.wires = wires;

    this.execution = execution;
    // Closing the socket is the one way to wake a blocked read, and not to have the rest drained.
    this.cancel = execution.cancellation().onCancel(() -> spare.give(connection, false));
  }

  void execute(String sql, Map<String, String> settings) {
    try {
      statement = profile.statement(connection, settings);
      results = statement.executeQuery(sql);
    } catch (SQLException | RuntimeException e) {
      close();
      throw profile.explain(e);
    }
  }

  @Override
  public @Nullable Batch next() {
    ResultSet rows = requireNonNull(results);
    try (BatchBuilder batch = BatchBuilder.of(Wire.carriers(wires), execution.allocator())) {
      int count = 0;
      long bytes = 0;
      while (count < execution.batchRows() && bytes < execution.batchBytes() && advance(rows)) {
        for (int column = 0; column < wires.size(); column++) {
          bytes += copy(rows, column + 1, batch.vector(column), count);
        }
        count++;
      }
      execution.cancellation().check();
      return count == 0 ? null : batch.finish(count);
    } catch (SQLException e) {
      throw profile.explain(e);
    }
  }

  @Override
  public void close() {
    cancel.close();
    Statement started = statement;
    statement = null;
    boolean complete = ended && !execution.cancellation().isCancelled();
    try {
      if (complete && started != null) {
        started.close();
        spare.give(connection, true);
      } else if (!complete) {
        spare.give(connection, false);
        if (started != null && (results != null || execution.cancellation().isCancelled())) {
          kill(started);
        }
      }
    } catch (SQLException e) {
      spare.give(connection, false);
    }
  }

  /** A query that has sent nothing yet would not notice its closed socket. */
  private void kill(Statement started) throws SQLException {
    try (Connection other = profile.connect()) {
      profile.kill(started, other);
    } catch (FloeException e) {
      throw new SQLException(e);
    }
  }

  private boolean advance(ResultSet rows) throws SQLException {
    ended = ended || !rows.next();
    return !ended;
  }

  private static int copy(ResultSet rows, int column, FieldVector vector, int row)
      throws SQLException {
    if (vector instanceof BigIntVector longs) {
      long value = rows.getLong(column);
      longs.setSafe(row, rows.wasNull() ? 0 : 1, value);
    } else if (vector instanceof Float8Vector doubles) {
      double value = rows.getDouble(column);
      doubles.setSafe(row, rows.wasNull() ? 0 : 1, value);
    } else {
      return RowStream.store(rows.getBytes(column), vector, row);
    }
    return Long.BYTES;
  }
}
