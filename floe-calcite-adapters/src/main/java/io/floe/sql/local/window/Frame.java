package io.floe.sql.local.window;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A window frame: finds the first and the last row of its partition that a row's function reads.
 *
 * @param order the window's keys, as columns of the rows
 */
record Frame(RexWindow window, List<RelFieldCollation> order) {
  private static final BigDecimal DAY_SECONDS = BigDecimal.valueOf(Cell.DAY_SECONDS);

  int start(Partition rows, int row) {
    return edge(window.getLowerBound(), false, rows, row);
  }

  /** The index after the frame's last row. It is before the start if the window is empty. */
  int end(Partition rows, int row) {
    return edge(window.getUpperBound(), true, rows, row);
  }

  private int edge(RexWindowBound bound, boolean isEnd, Partition rows, int row) {
    if (bound.isUnbounded()) {
      return bound.isPreceding() ? 0 : rows.size();
    }
    RexNode offset = bound.getOffset();
    BigDecimal distance =
        offset == null
            ? BigDecimal.ZERO
            : bound.isPreceding() ? amount(offset).negate() : amount(offset);
    if (window.isRows()) {
      return rows.clamp(LongMath.saturatedAdd(distance.longValueExact(), row + (isEnd ? 1L : 0L)));
    }
    if (offset == null || rows.value(row, order.get(0).getFieldIndex()) == null) {
      return isEnd ? rows.afterPeers(row) : rows.firstPeer(row);
    }
    RelFieldCollation key = order.get(0);
    Object limit =
        shift(
            requireNonNull(measure(rows, row)),
            key.getDirection().isDescending() ? distance.negate() : distance,
            offset.getType().getSqlTypeName());
    int low = 0;
    for (int high = rows.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      int side = ValueOrder.compare(measure(rows, middle), limit, key);
      if (side < 0 || (side == 0 && isEnd)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * A row's key as a double or a decimal. A date or a time is in seconds, as a timestamp is
   * already.
   */
  private @Nullable Object measure(Partition rows, int row) {
    Object value = rows.value(row, order.get(0).getFieldIndex());
    if (value == null || value instanceof BigDecimal) {
      return value;
    }
    Number number = (Number) value;
    return switch (window.orderKeys.get(0).left.getType().getSqlTypeName()) {
      case REAL, FLOAT, DOUBLE -> (Object) number.doubleValue();
      case DATE -> BigDecimal.valueOf(number.longValue()).multiply(DAY_SECONDS);
      case TIME -> BigDecimal.valueOf(number.longValue(), 3);
      default -> BigDecimal.valueOf(number.longValue());
    };
  }

  private static Object shift(Object measure, BigDecimal distance, SqlTypeName unit) {
    if (!(measure instanceof BigDecimal exact)) {
      return (Double) measure + distance.doubleValue();
    }
    if (SqlTypeName.YEAR_INTERVAL_TYPES.contains(unit)) {
      LocalDate day =
          LocalDate.ofEpochDay(exact.divide(DAY_SECONDS, 0, RoundingMode.FLOOR).longValueExact());
      return exact.add(
          DAY_SECONDS.multiply(
              BigDecimal.valueOf(
                  ChronoUnit.DAYS.between(day, day.plusMonths(distance.longValueExact())))));
    }
    return exact.add(
        SqlTypeName.DAY_INTERVAL_TYPES.contains(unit) ? distance.movePointLeft(3) : distance);
  }

  /** The size of a bound's offset. That of an interval is in months or milliseconds. */
  private static BigDecimal amount(RexNode offset) {
    if (offset instanceof RexLiteral literal
        && literal.getValue() instanceof Number number
        && number.doubleValue() >= 0) {
      return new BigDecimal(number.toString());
    }
    throw FloeException.unsupported(
        "A window's bound that is negative or computed",
        "Write a number or an INTERVAL before PRECEDING or FOLLOWING");
  }
}
