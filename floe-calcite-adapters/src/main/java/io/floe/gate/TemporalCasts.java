package io.floe.gate;

import io.floe.batch.Cell;
import io.floe.batch.ColumnType;
import io.floe.batch.TemporalText;

/** Casts to dates and timestamps. A number is never taken for either. */
final class TemporalCasts {
  private TemporalCasts() {}

  static boolean toDate(Cell cell, ColumnType type) {
    return (cell.form() == Cell.Form.DATE || (isTimestamp(cell) && TemporalText.narrowToDate(cell)))
        && type.holds(cell.number());
  }

  static Fit toTimestamp(Cell cell, ColumnType type) {
    if (cell.form() == Cell.Form.DATE) {
      cell.setTimestamp(cell.number() * Cell.DAY_SECONDS, 0);
    }
    if (!isTimestamp(cell) || !type.holds(cell.number())) {
      return Fit.FAILED;
    }
    int excess = cell.nanos() % (int) Cell.tenTo(9 - type.scale());
    cell.setTimestamp(cell.number(), cell.nanos() - excess);
    return excess == 0 ? Fit.EXACT : Fit.ROUNDED;
  }

  private static boolean isTimestamp(Cell cell) {
    return cell.form() == Cell.Form.TIMESTAMP
        || (cell.form() == Cell.Form.TEXT && TemporalText.parse(cell));
  }
}
