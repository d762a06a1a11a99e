package io.floe.jdbc;

import io.floe.batch.Cancellation;
import io.floe.batch.Column;
import io.floe.sql.Rows;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** A query's rows, as a JDBC result set. */
final class FloeResultSet extends AvaticaResultSet implements Guard.Owner {
  private final Guard guard = new Guard(this);

  FloeResultSet(FloeStatement statement, Rows rows, Cancellation cancellation) throws SQLException {
    this(statement, signature(rows.columns()), new RowsCursor(rows, cancellation));
  }

  private FloeResultSet(FloeStatement statement, Meta.Signature signature, Cursor rows)
      throws SQLException {
    super(
        statement,
        null,
        signature,
        new AvaticaResultSetMetaData(statement, null, signature),
        TimeZone.getDefault(),
        null);
    execute2(rows, signature.columns);
  }

  @Override
  public Guard guard() {
    return guard;
  }

  /** The inherited one picks a getter by the type, and cuts timestamps. */
  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    checkOpen();
    return accessorList.get(column - 1).getObject();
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
