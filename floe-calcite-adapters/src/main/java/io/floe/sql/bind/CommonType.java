package io.floe.sql.bind;

import io.floe.type.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds one column type that can carry parameters or literals of several types to the gate, each
 * unchanged.
 */
final class CommonType {
  private CommonType() {}

  /** Of a parameter or a literal that is not NULL. */
  static ColumnType of(Object value) {
    if (value instanceof Boolean) {
      return ColumnType.BOOLEAN;
    }
    if (value instanceof Number) {
      return value instanceof Long
          ? ColumnType.signed(64)
          : value instanceof Double
              ? ColumnType.FLOAT64
              : value instanceof Float ? ColumnType.FLOAT32 : ColumnType.ANY_DECIMAL;
    }
    if (value instanceof LocalDate) {
      return ColumnType.DATE;
    }
    return value instanceof LocalDateTime
        ? ColumnType.timestamp(9)
        : value instanceof byte[] ? ColumnType.BINARY : ColumnType.TEXT;
  }

  /** Unlike SQL's common type it converts nothing. */
  static ColumnType of(Stream<ColumnType> types) {
    List<ColumnType> distinct = types.distinct().toList();
    return distinct.size() > 1
        ? ColumnType.MIXED
        : distinct.stream().findFirst().orElse(ColumnType.TEXT);
  }
}
