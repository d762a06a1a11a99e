package io.floe.clickhouse.read;

import static java.util.Objects.requireNonNull;

import io.floe.batch.Batch;
import io.floe.batch.BatchBuilder;
import io.floe.batch.BatchStream;
import io.floe.batch.Cancellation;
import io.floe.batch.Execution;
import io.floe.batch.RowBatcher;
import io.floe.clickhouse.client.ClickHouseConnector;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.source.FetchFormat;
import io.floe.source.driver.IdleConnection;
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

/** The rows of one running ClickHouse query, as batches. */
final class ClickHouseStream implements BatchStream {
  private final ClickHouseConnector connector;
  private final List<FetchFormat> formats;

  private final Execution execution;
  private final Connection connection;
  private final IdleConnection<Connection> idle;
  private final Cancellation.Registration cancel;
  private @Nullable Statement statement;
  private @Nullable ResultSet results;
  private int leading;
  private boolean ended;

  /** Owns the connection, and gives it back if the result was read to its end. */
  ClickHouseStream(
      ClickHouseConnector connector,
      Connection connection,
      IdleConnection<Connection> idle,
      List<FetchFormat> formats,
      Execution execution) {
    this.connector = connector;
    this.connection = connection;
    this.idle = idle;
    this.formats = formats;

    this.execution = execution;
    // Closing the socket is the one way to wake a blocked read, and not to have the rest drained.
    this.cancel = execution.cancellation().onCancel(() -> idle.give(connection, false));
  }

  void execute(String sql, Map<String, String> settings) {
    try {
      statement = connector.statement(connection, settings);
      String framed = connector.framed(sql);
      leading = framed.equals(sql) ? 0 : 1;
      results = statement.executeQuery(framed);
      ended = !advance(results);
    } catch (SQLException | RuntimeException e) {
      FloeException failure = explain(e);
      close();
      throw failure;
    }
  }

  @Override
  public @Nullable Batch next() {
    ResultSet rows = requireNonNull(results);
    try (BatchBuilder batch =
        BatchBuilder.of(FetchFormat.encodings(formats), execution.allocator())) {
      int count = 0;
      long bytes = 0;
      while (count < execution.batchRows() && bytes < execution.batchBytes() && !ended) {
        for (int column = 0; column < formats.size(); column++) {
          bytes += copy(rows, leading + column + 1, batch.vector(column), count);
        }
        count++;
        ended = !advance(rows);
      }
      execution.cancellation().check();
      return count == 0 ? null : batch.finish(count);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  @Override
  public void close() {
    cancel.close();
    boolean cancelled = execution.cancellation().isCancelled();
    idle.give(connection, ended && !cancelled && closeStatement());
    // A query that is sending nothing would not notice its closed socket.
    if (!ended && statement != null && (results != null || cancelled)) {
      connector.kill(statement, execution.cancellation());
    }
  }

  /** The row before is known to be whole only once this has returned. */
  private boolean advance(ResultSet rows) throws SQLException {
    boolean more = rows.next();
    if (more && leading > 0) {
      connector.checkFrame(rows);
    }
    return more;
  }

  private boolean closeStatement() {
    try {
      requireNonNull(statement).close();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private FloeException explain(Exception failure) {
    FloeException explained = connector.explain(failure);
    boolean brokeOff =
        results != null
            && explained.code() == ErrorCode.CONNECTION_LOST
            && !execution.cancellation().isCancelled();
    return brokeOff && statement != null
        ? connector.lateError(statement).orElse(explained)
        : explained;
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
      return RowBatcher.store(rows.getBytes(column), vector, row);
    }
    return Long.BYTES;
  }
}
