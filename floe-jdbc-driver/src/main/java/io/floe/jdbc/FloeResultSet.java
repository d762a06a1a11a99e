package io.floe.jdbc;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.jdbc.value.JdbcType;
import io.floe.jdbc.value.ValueCursor;
import io.floe.type.Column;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A query's rows or a metadata call's, as a JDBC result set. */
final class FloeResultSet extends AvaticaResultSet implements SqlExceptionProxy.Owner {
  private final SqlExceptionProxy proxy = new SqlExceptionProxy(this, ResultSet.class);
  private final ValueCursor rows;
  private boolean hasRows;

  /** A metadata call's result has no statement. */
  FloeResultSet(@Nullable FloeStatement statement, ValueCursor rows) throws SQLException {
    super(
        statement,
        null,
        signature(rows.columns()),
        describe(rows.columns()),
        TimeZone.getDefault(),
        null);
    this.rows = rows;
    execute2(rows, columnMetaDataList);
  }

  static ResultSetMetaData describe(List<Column> columns) {
    return new AvaticaResultSetMetaData(null, null, signature(columns));
  }

  @Override
  public SqlExceptionProxy proxy() {
    return proxy;
  }

  @Override
  public boolean next() throws SQLException {
    boolean found = super.next();
    hasRows |= found;
    return found;
  }

  /** The inherited one picks a getter by the type, and cuts timestamps. */
  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    checkOpen();
    if (column < 1 || column > accessorList.size()) {
      throw new FloeException(
          ErrorCode.JDBC_MISUSE,
          "There is no column " + column,
          "The result has " + accessorList.size());
    }
    return accessorList.get(column - 1).getObject();
  }

  /** An empty result is neither before nor after its rows, which is how callers test for one. */
  @Override
  public boolean isBeforeFirst() throws SQLException {
    return super.isBeforeFirst() && !super.isAfterLast() && !rows.isEmpty();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return super.isAfterLast() && hasRows;
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    ArgumentChecks.checkForward(direction);
  }

  @Override
  public void setFetchSize(int size) throws SQLException {
    super.setFetchSize(ArgumentChecks.notNegative(size, "fetch size"));
  }

  /** Closing it again must not complete a statement that has run anew since. */
  @Override
  public void close() {
    if (cursor != null) {
      super.close();
    }
  }

  private static Meta.Signature signature(List<Column> columns) {
    List<ColumnMetaData> described =
        IntStream.range(0, columns.size())
            .mapToObj(i -> JdbcType.describe(i, columns.get(i)))
            .toList();
    return new Meta.Signature(
        described, null, List.of(), Map.of(), Meta.CursorFactory.ARRAY, Meta.StatementType.SELECT);
  }
}
