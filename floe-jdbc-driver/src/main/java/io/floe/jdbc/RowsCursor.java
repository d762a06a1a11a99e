package io.floe.jdbc;

import io.floe.batch.Cancellation;
import io.floe.sql.Rows;
import java.util.Calendar;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/** A query's rows, as Avatica reads them. */
final class RowsCursor implements Cursor {
  private final Rows rows;
  private final Cancellation cancellation;
  private boolean wasNull;

  RowsCursor(Rows rows, Cancellation cancellation) {
    this.rows = rows;
    this.cancellation = cancellation;
  }

  @Override
  public List<Accessor> createAccessors(
      List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory arrays) {
    return IntStream.range(0, columns.size())
        .<Accessor>mapToObj(index -> new ValueAccessor(rows.columns().get(index), () -> get(index)))
        .toList();
  }

  @Override
  public boolean next() {
    return rows.next();
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public void close() {
    // Wakes another thread that is waiting for rows.
    cancellation.cancel();
    rows.close();
  }

  private @Nullable Object get(int column) {
    Object value = rows.get(column);
    wasNull = value == null;
    return value;
  }
}
