package io.floe.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import io.floe.batch.ColumnAppender;
import io.floe.batch.Execution;
import io.floe.source.SourceColumn;
import io.floe.source.SourceQuery;
import io.floe.source.driver.DriverWarnings;
import io.floe.source.driver.SqlText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result set, a row at a time. The driver holds its fetches on the heap, so they start
 * small and grow while rows prove short.
 */
public final class ResultFetcher implements JdbcFetcher {
  private static final int LEAST_ROWS = 16;
  private static final int MOST_ROWS = 8192;

  /** What a driver may hold for a value besides its bytes. */
  private static final int VALUE_OVERHEAD = 32;

  private final JdbcConnection connection;
  private final SourceQuery query;
  private final Execution execution;
  private final Statement statement;
  private final Style style;
  private final DriverWarnings warnings;
  private final List<ResultColumn> readers = new ArrayList<>();
  private @Nullable ResultSet results;
  private int fetchRows = LEAST_ROWS;
  private int fetched;
  private long fetchedBytes;
  private boolean ended;
  private boolean hasWarnings = true;

  /**
   * How a driver must be asked for rows.
   *
   * @param prepared for a binary protocol. It takes a ? for a parameter, so it is not the rule
   * @param singly for a driver that streams only under the fetch size {@code Integer.MIN_VALUE}
   * @param decoder for values that were selected in a form of its own
   */
  public record Style(boolean prepared, boolean singly, Optional<UnaryOperator<Object>> decoder) {
    public static final Style PLAIN = new Style(false, false);

    public Style(boolean prepared, boolean singly) {
      this(prepared, singly, Optional.empty());
    }
  }

  public ResultFetcher(
      JdbcConnection connection, SourceQuery query, Style style, Execution execution) {
    this.connection = connection;
    this.query = query;
    this.execution = execution;
    this.style = style;
    this.warnings = connection.warnings(execution);
    this.statement =
        connection.call(
            open -> style.prepared ? open.prepareStatement(query.sql()) : open.createStatement());
  }

  @Override
  public void start() {

    connection.attempt(open -> statement.setEscapeProcessing(SqlText.hasEscapes(query.sql())));

    connection.attempt(
        open -> statement.setFetchSize(style.singly ? Integer.MIN_VALUE : fetchRows));
    connection.run(
        open -> {
          results =
              style.prepared
                  ? ((PreparedStatement) statement).executeQuery()
                  : statement.executeQuery(query.sql());
          for (SourceColumn column : query.columns()) {
            readers.add(new ResultColumn(results, readers.size() + 1, column, style.decoder));
          }
        });
  }

  @Override
  public int fill(List<ColumnAppender> targets, int mostRows) {
    return connection.call(
        open -> {
          int count = 0;
          for (long bytes = 0;
              count < mostRows && bytes < execution.batchBytes() && advance();
              count++) {
            long size = 0;
            for (int column = 0; column < targets.size(); column++) {
              size += readers.get(column).copyTo(targets.get(column));
            }
            checkRow();
            bytes += size;
            fetchedBytes += size + (long) VALUE_OVERHEAD * targets.size();
          }
          return count;
        });
  }

  @Override
  public void cancel() {
    connection.attempt(open -> statement.cancel());
  }

  @Override
  public void close() {
    if (!ended) {
      cancel();
      connection.abort();
    }
    // Some drivers' abort does nothing, and their connection then serves the next query.
    connection.attempt(open -> statement.close());
  }

  private boolean advance() throws SQLException {
    execution.cancellation().check();
    ResultSet rows = requireNonNull(results);
    if (fetched == fetchRows && !style.singly && !ended) {
      long affordable = execution.batchBytes() / 4 / (fetchedBytes / fetched);
      fetchRows =
          Ints.constrainToRange(
              Ints.saturatedCast(affordable), 1, Math.min(MOST_ROWS, 8 * fetchRows));
      connection.attempt(open -> rows.setFetchSize(fetchRows));
      fetched = 0;
      fetchedBytes = 0;
    }
    fetched++;
    if (!ended && !rows.next()) {
      ended = true;
      // Only now, since a driver may need its connection to ask for them.
      connection.attempt(open -> each(statement.getWarnings(), warnings::ofStatement));
    }
    return !ended;
  }

  /** A driver may give NULL for a value that it cannot convert, with only a warning. */
  private void checkRow() throws SQLException {
    ResultSet rows = requireNonNull(results);
    SQLWarning first = null;
    try {
      first = hasWarnings ? rows.getWarnings() : null;
    } catch (SQLException | UnsupportedOperationException | AbstractMethodError e) {
      hasWarnings = false;
    }
    if (first != null) {
      each(first, warnings::ofRow);
      rows.clearWarnings();
    }
  }

  private static void each(@Nullable SQLWarning first, BiConsumer<String, String> listener) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      listener.accept(
          requireNonNullElse(warning.getSQLState(), "01000"), String.valueOf(warning.getMessage()));
    }
  }
}
