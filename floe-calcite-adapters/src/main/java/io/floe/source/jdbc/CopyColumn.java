package io.floe.source.jdbc;

import io.floe.batch.Column;
import io.floe.batch.ColumnAppender;
import io.floe.batch.ColumnType;
import io.floe.source.SourceColumn;

/**
 * Decodes the next field of each of some rows. Each kind has a loop of its own, which the JIT
 * compiles for it alone.
 */
@FunctionalInterface
interface CopyColumn {
  void decode(CopyRows rows, ColumnAppender target);

  static CopyColumn of(SourceColumn source) {
    Column column = source.column();
    return switch (source.reading().wire()) {
      case LONG, DOUBLE -> CopyColumn::numbers;
      case NATIVE ->
          column.type().kind() == ColumnType.Kind.DECIMAL
              ? new CopyNumerics(column.type().scale())
              : new CopyTimes(column);
      default -> CopyColumn::bytes;
    };
  }

  private static void numbers(CopyRows rows, ColumnAppender target) {
    for (int row = 0; row < rows.count(); row++) {
      int length = rows.advance(row);
      if (length == CopyRows.NULL) {
        target.addNull();
      } else {
        target.addLong(CopyRows.numberAt(rows.bytes(row), rows.end(row) - length, length));
      }
    }
  }

  private static void bytes(CopyRows rows, ColumnAppender target) {
    for (int row = 0; row < rows.count(); row++) {
      int length = rows.advance(row);
      if (length == CopyRows.NULL) {
        target.addNull();
      } else {
        target.add(rows.bytes(row), rows.end(row) - length, length);
      }
    }
  }
}
