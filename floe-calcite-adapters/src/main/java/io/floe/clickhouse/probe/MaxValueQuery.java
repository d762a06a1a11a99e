package io.floe.clickhouse.probe;

import io.floe.batch.Cancellation;
import io.floe.batch.CellReader;
import io.floe.clickhouse.client.Sql;
import io.floe.clickhouse.table.StoredRows;
import io.floe.clickhouse.table.WriteRequest;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** Reads a target's highest number, date or timestamp. */
public final class MaxValueQuery {
  private MaxValueQuery() {}

  public static boolean isOrdered(ColumnType type) {
    return type.isPlain()
        && switch (type.kind()) {
          case INTEGER, DECIMAL, DATE, TIMESTAMP -> true;
          default -> false;
        };
  }

  /** Absent if the column has no value, or none up to the limit. */
  public static Optional<Cell> of(
      WriteRequest request, Column column, Optional<Object> limit, Cancellation cancellation) {
    String name = Sql.name(column.name());
    String bound =
        limit
            .map(
                value ->
                    value instanceof LocalDateTime time
                        ? " <= toDateTime64(%s, 6, 'UTC')".formatted(Sql.text(CellText.of(time)))
                        : " <= toDate32(%s)".formatted(Sql.text(value)))
            .orElse(" IS NOT NULL");
    String highest = text(column.type(), "max(" + name + ")");
    String table = StoredRows.of(request.target());
    String sql =
        "SELECT %s FROM %s WHERE %s HAVING count() > 0".formatted(highest, table, name + bound);
    return parse(column.type(), request.server().query(sql, cancellation));
  }

  static String text(ColumnType type, String value) {
    return "toString(" + value + (type.kind() == ColumnType.Kind.TIMESTAMP ? ", 'UTC')" : ")");
  }

  /** Takes an answer of no row, or one with that text. */
  static Optional<Cell> parse(ColumnType type, List<List<String>> rows) {
    Cell cell = new Cell();
    cell.setText(rows.isEmpty() ? "" : rows.get(0).get(0));
    return Optional.of(cell)
        .filter(
            text -> CellReader.parse(type.isUnsigned64() ? ColumnType.ANY_DECIMAL : type, text));
  }
}
