package io.floe.gate.cast;

import io.floe.type.Cell;
import io.floe.type.NumberText;
import java.math.BigDecimal;

/**
 * Casts to floats. A decimal number fits if the float gives back every digit that it was written
 * with: 0.1 does, and 9007199254740993 does not.
 */
final class FloatCasts {
  /** Any decimal of up to 15 digits survives a double. */
  private static final long ALWAYS_SURVIVES = Cell.tenTo(15);

  private FloatCasts() {}

  static boolean toFloat64(Cell cell) {
    if (isFloat(cell)) {
      cell.setFloat64(cell.real());
      return true;
    }
    if (!NumberCasts.toExact(cell)) {
      return false;
    }
    double nearest = NumberText.nearestDouble(cell);
    boolean few =
        cell.form() == Cell.Form.EXACT
            && cell.number() < ALWAYS_SURVIVES
            && cell.number() > -ALWAYS_SURVIVES;
    if (!few && !survives(cell.decimal(), nearest)) {
      return false;
    }
    cell.setFloat64(nearest);
    return true;
  }

  static CastOutcome toFloat32(Cell cell) {
    boolean text = cell.form() == Cell.Form.TEXT;
    if (!isFloat(cell)) {
      if (!NumberCasts.toExact(cell)) {
        return CastOutcome.FAILED;
      }
      BigDecimal written = cell.decimal();
      float nearest = written.floatValue();
      if (survives(written, nearest)) {
        cell.setFloat32(nearest);
        return CastOutcome.EXACT;
      }
      // Text with more digits is the text of a Float64, which may be rounded. A decimal may not.
      if (!text) {
        return CastOutcome.FAILED;
      }
    }
    if (!toFloat32Range(cell)) {
      return CastOutcome.FAILED;
    }
    double value = cell.real();
    cell.setFloat32((float) value);
    return Double.compare(cell.real(), value) == 0 ? CastOutcome.EXACT : CastOutcome.ROUNDED;
  }

  /** Makes a Float64 that would not overflow a Float32. */
  static boolean toFloat32Range(Cell cell) {
    return toFloat64(cell)
        && Float.isInfinite((float) cell.real()) == Double.isInfinite(cell.real());
  }

  private static boolean isFloat(Cell cell) {
    return cell.form() == Cell.Form.FLOAT32
        || cell.form() == Cell.Form.FLOAT64
        || (cell.form() == Cell.Form.TEXT && NumberText.parseSpecialFloat(cell));
  }

  private static boolean survives(BigDecimal written, double nearest) {
    if (!Double.isFinite(nearest)) {
      return false;
    }
    // An integer's last zeros are digits of its value; a fraction's are only padding.
    BigDecimal digits = written.scale() > 0 ? written.stripTrailingZeros() : written;
    // Within one unit of the last digit, since a shortest text is not always the nearest one.
    return new BigDecimal(nearest).subtract(written).abs().compareTo(digits.ulp()) < 0
        && (nearest != 0 || written.signum() == 0);
  }
}
