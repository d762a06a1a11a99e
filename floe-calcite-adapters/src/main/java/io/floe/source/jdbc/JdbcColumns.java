package io.floe.source.jdbc;

import static com.google.common.base.Strings.nullToEmpty;
import static io.floe.source.jdbc.JdbcConnection.optional;

import com.google.common.base.Ascii;
import io.floe.source.driver.DescribedColumn;
import io.floe.source.driver.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/** Asks a JDBC driver what columns a query would have. */
final class JdbcColumns {
  private JdbcColumns() {}

  /**
   * JDBC lets a driver know the columns only once the query has run. Some then give none, or throw.
   */
  static List<DescribedColumn> of(Connection connection, String query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      boolean mayRun = SqlText.onlyReads(query);
      try {
        ResultSetMetaData columns = statement.getMetaData();
        if (columns != null && (!mayRun || columns.getColumnCount() > 0)) {
          return describe(columns);
        }
      } catch (SQLException | RuntimeException e) {
        // A mistake in the query may have ended its transaction, and running it would report only
        // that.
        if (!mayRun
            || (e instanceof SQLException refusal
                && nullToEmpty(refusal.getSQLState()).startsWith("42"))) {
          throw e;
        }
      }
      optional(() -> limit(statement), false);
      return describe(statement.executeQuery().getMetaData());
    }
  }

  private static boolean limit(Statement statement) throws SQLException {
    statement.setMaxRows(1);
    return true;
  }

  private static List<DescribedColumn> describe(ResultSetMetaData columns) throws SQLException {
    List<DescribedColumn> described = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      described.add(describe(columns, column));
    }
    return described;
  }

  /** The two standards share their older codes. */
  private static DescribedColumn describe(ResultSetMetaData columns, int column)
      throws SQLException {
    int type = columns.getColumnType(column);
    // In some databases a REAL has 64 bits.
    boolean isDouble =
        type == Types.REAL
            && !optional(() -> columns.getColumnClassName(column), "")
                .equals(Float.class.getName());
    return new DescribedColumn(
        columns.getColumnLabel(column),
        isDouble ? Types.DOUBLE : type,
        Ascii.toLowerCase(optional(() -> columns.getColumnTypeName(column), ""))
            .replace(" unsigned", ""),
        optional(() -> columns.getPrecision(column), 0),
        optional(() -> columns.getScale(column), 0),
        !optional(() -> columns.isSigned(column), false));
  }
}
