package io.floe.gate.cast;

import com.google.common.math.DoubleMath;
import com.google.common.math.LongMath;
import io.floe.type.Cell;
import io.floe.type.ColumnType;
import io.floe.type.NumberText;
import java.math.BigDecimal;

/** Casts to booleans, integers and decimals. None of them rounds. */
final class NumberCasts {
  private static final int LONG_DIGITS = 18;
  private static final int UINT64_DIGITS = 20;
  private static final double TWO_TO_63 = 0x1p63;

  private NumberCasts() {}

  static boolean toBoolean(Cell cell) {
    if (cell.form() == Cell.Form.TEXT) {
      return NumberText.parseBoolean(cell);
    }
    if (!toInteger(cell, ColumnType.BOOLEAN)) {
      return false;
    }
    cell.setBoolean(cell.number() != 0);
    return true;
  }

  static boolean toInteger(Cell cell, ColumnType type) {
    if (!toWhole(cell, UINT64_DIGITS)) {
      return false;
    }
    return cell.form() == Cell.Form.EXACT
        ? type.holds(cell.number())
        : type.isUnsigned64()
            && cell.decimal().signum() > 0
            && cell.decimal().unscaledValue().bitLength() <= Long.SIZE;
  }

  /** Makes the cell an integer. One of more than that many digits may fail. */
  static boolean toWhole(Cell cell, int digits) {
    return switch (cell.form()) {
      case TEXT -> NumberText.parseInteger(cell) && rescale(cell, digits, 0);
      case FLOAT32, FLOAT64 -> fromWholeFloat(cell);
      default -> toExact(cell) && rescale(cell, digits, 0);
    };
  }

  static boolean toDecimal(Cell cell, ColumnType type) {
    return toExact(cell)
        && (type.precision() == 0 || rescale(cell, type.precision(), type.scale()));
  }

  /**
   * Makes the cell an integer or a decimal. A float becomes its shortest text, so 0.99 stays 0.99.
   */
  static boolean toExact(Cell cell) {
    return switch (cell.form()) {
      case EXACT, WIDE -> true;
      case TEXT -> NumberText.parseDecimal(cell);
      case BOOLEAN -> {
        cell.setExact(cell.number(), 0);
        yield true;
      }
      case FLOAT32, FLOAT64 -> {
        boolean finite = Double.isFinite(cell.real());
        if (finite) {
          cell.setDecimal(new BigDecimal(NumberText.shortest(cell)));
        }
        yield finite;
      }
      default -> false;
    };
  }

  private static boolean fromWholeFloat(Cell cell) {
    double value = cell.real();
    if (!DoubleMath.isMathematicalInteger(value)) {
      return false;
    }
    if (Math.abs(value) < TWO_TO_63) {
      cell.setExact((long) value, 0);
    } else {
      cell.setDecimal(new BigDecimal(value));
    }
    return true;
  }

  /** Gives the number that scale, if no digit is lost and it then has at most that many digits. */
  private static boolean rescale(Cell cell, int precision, int scale) {
    if (cell.form() == Cell.Form.EXACT && scale <= LONG_DIGITS) {
      long unscaled = cell.number();
      if (scale < cell.scale()) {
        long divisor = Cell.tenTo(cell.scale() - scale);
        return unscaled % divisor == 0 && setWithin(cell, unscaled / divisor, precision, scale);
      }
      long scaled =
          scale == cell.scale()
              ? unscaled
              : LongMath.saturatedMultiply(unscaled, Cell.tenTo(scale - cell.scale()));
      if (scaled != Long.MAX_VALUE && scaled != Long.MIN_VALUE) {
        return setWithin(cell, scaled, precision, scale);
      }
    }
    BigDecimal value = cell.decimal().stripTrailingZeros();
    if (value.signum() != 0
        && (value.scale() > scale || value.precision() - value.scale() > precision - scale)) {
      return false;
    }
    cell.setDecimal(value.setScale(scale));
    return true;
  }

  private static boolean setWithin(Cell cell, long unscaled, int precision, int scale) {
    cell.setExact(unscaled, scale);
    return precision > LONG_DIGITS
        || (unscaled < Cell.tenTo(precision) && unscaled > -Cell.tenTo(precision));
  }
}
