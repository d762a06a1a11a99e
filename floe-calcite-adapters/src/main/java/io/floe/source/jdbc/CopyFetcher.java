package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;

import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.source.SourceQuery;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads a query through PostgreSQL's binary COPY. A few hundred rows at a time are decoded column
 * by column, while they are in the cache.
 */
final class CopyFetcher implements JdbcFetcher {
  private final JdbcConnection connection;
  private final List<CopyColumn> columns;
  private final String sql;
  private final Execution execution;
  private final CopyRows rows;
  private @Nullable CopyOut copy;
  private long total;
  private boolean ended;

  CopyFetcher(JdbcConnection connection, SourceQuery query, Execution execution) {
    this.sql = query.sql();
    this.connection = connection;
    this.columns = query.columns().stream().map(CopyColumn::of).toList();
    this.execution = execution;
    this.rows = new CopyRows(columns.size());
  }

  @Override
  public void start() {
    copy =
        connection.call(
            open ->
                open.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY (" + sql + ") TO STDOUT (FORMAT binary)"));
  }

  @Override
  public int fill(List<ColumnAppender> targets, int mostRows) {
    int count = 0;
    long bytes = 0;
    while (count < mostRows && bytes < execution.batchBytes() && !ended) {
      execution.cancellation().check();
      int rowsLeft = mostRows - count;
      long bytesLeft = execution.batchBytes() - bytes;
      connection.run(open -> receive(requireNonNull(copy), rowsLeft, bytesLeft));
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).decode(rows, targets.get(column));
      }
      count += rows.count();
      bytes += rows.size();
      rows.clear();
    }
    return count;
  }

  @Override
  public void cancel() {
    connection.attempt(open -> open.unwrap(PGConnection.class).cancelQuery());
  }

  @Override
  public void close() {
    if (!ended) {
      cancel();
      connection.abort();
    }
  }

  private void receive(CopyOut from, int mostRows, long mostBytes) throws SQLException {
    while (rows.count() < mostRows && rows.size() < mostBytes && !rows.isFull()) {
      byte[] message = from.readFromCopy();
      if (message == null) {
        if (from.getHandledRowCount() != total) {
          throw new SQLException(
              "the server counted %s rows, but sent %s".formatted(from.getHandledRowCount(), total),
              "08P01");
        }
        ended = true;
        return;
      }
      total += rows.add(message);
    }
  }
}
