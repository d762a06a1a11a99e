package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.ColumnType;
import io.floe.type.TemporalText;
import java.time.ZoneId;

/** Casts to dates, timestamps and times. A number is never taken for a date or a timestamp. */
final class TemporalCasts {
  private static final ColumnType TIME_OF_DAY = ColumnType.time(9, true);
  private static final long MILLISECOND_NANOS = 1_000_000;

  private TemporalCasts() {}

  static boolean toDate(Cell cell, ColumnType type) {
    return (cell.form() == Cell.Form.DATE || (isTimestamp(cell) && TemporalText.narrowToDate(cell)))
        && type.holds(cell.number());
  }

  static CastOutcome toTimestamp(Cell cell, ColumnType type, ZoneId zone) {
    if (cell.form() == Cell.Form.DATE) {
      cell.setWallClock(cell.number() * Cell.DAY_SECONDS, 0);
    }
    if (!isTimestamp(cell)) {
      return CastOutcome.FAILED;
    }
    if (!cell.placeIn(zone)) {
      return CastOutcome.AMBIGUOUS;
    }
    return type.holds(cell.number()) ? keepDigits(cell, type) : CastOutcome.FAILED;
  }

  static CastOutcome toTime(Cell cell, ColumnType type) {
    boolean isTime =
        cell.form() == Cell.Form.TIME
            || (cell.form() == Cell.Form.TEXT && TemporalText.parseTime(cell));
    return isTime
            && type.holds(cell.number() / Cell.SECOND_NANOS)
            && (cell.number() >= 0 || type.min() < 0)
        ? keepDigits(cell, type)
        : CastOutcome.FAILED;
  }

  /**
   * Floe's {@code time} also takes nanoseconds. Only whole milliseconds count, so 101112 is none.
   */
  static CastOutcome toTimeOfDay(Cell cell) {
    if (NumberCasts.toInteger(cell, ColumnType.signed(64))
        && cell.number() % MILLISECOND_NANOS == 0) {
      cell.setTime(cell.number());
    }
    return toTime(cell, TIME_OF_DAY);
  }

  private static CastOutcome keepDigits(Cell cell, ColumnType type) {
    return cell.keepDigits(type.scale()) ? CastOutcome.EXACT : CastOutcome.ROUNDED;
  }

  private static boolean isTimestamp(Cell cell) {
    return cell.form() == Cell.Form.TIMESTAMP
        || (cell.form() == Cell.Form.TEXT && TemporalText.parse(cell));
  }
}
