package io.floe.jdbc.value;

import io.floe.batch.Cancellation;
import io.floe.sql.statement.ResultRows;
import io.floe.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor over a query's rows, which are read as they stream in. */
public final class RowsCursor extends ValueCursor {
  private final ResultRows rows;
  private final Cancellation cancellation;

  /** Whether a row was read only to learn that there is one. */
  private boolean isAhead;

  public RowsCursor(ResultRows rows, Cancellation cancellation) {
    this.rows = rows;
    this.cancellation = cancellation;
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public boolean isEmpty() {
    isAhead = isAhead || rows.next();
    return !isAhead;
  }

  @Override
  public boolean next() {
    boolean found = isAhead || rows.next();
    isAhead = false;
    return found;
  }

  @Override
  @Nullable Object value(int column) {
    if (isAhead) {
      throw ResultRows.notOnARow();
    }
    return rows.get(column);
  }

  @Override
  @Nullable Object bytes(int column) {
    return isAhead ? value(column) : rows.getBytes(column);
  }

  @Override
  public void close() {
    // Wakes another thread that is waiting for rows.
    cancellation.cancel();
    rows.close();
  }
}
