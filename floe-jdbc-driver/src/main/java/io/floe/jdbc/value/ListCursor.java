package io.floe.jdbc.value;

import io.floe.sql.statement.ResultRows;
import io.floe.type.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a list of rows, each a map from column name to value. A caller that never closes
 * them leaks nothing.
 */
public final class ListCursor extends ValueCursor {
  private final List<Column> columns;
  private final List<Map<String, Object>> rows;
  private int row = -1;

  public ListCursor(List<Column> columns, List<Map<String, Object>> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean isEmpty() {
    return rows.isEmpty();
  }

  @Override
  public boolean next() {
    row = Math.min(row + 1, rows.size());
    return row < rows.size();
  }

  @Override
  @Nullable Object value(int column) {
    if (row < 0 || row == rows.size()) {
      throw ResultRows.notOnARow();
    }
    return rows.get(row).get(columns.get(column).name());
  }

  @Override
  public void close() {}
}
