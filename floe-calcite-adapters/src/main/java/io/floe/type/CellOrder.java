package io.floe.type;

import com.google.common.math.LongMath;
import java.util.Arrays;

/** Compares two cells of the same kind, neither of which is NULL or a float. */
public final class CellOrder {
  private CellOrder() {}

  public static int compare(Cell left, Cell right) {
    return switch (left.form()) {
      // UTF-8's order is that of code points.
      case TEXT, BINARY ->
          Arrays.compareUnsigned(left.bytes(), 0, left.length(), right.bytes(), 0, right.length());
      case EXACT, WIDE -> compareNumbers(left, right);
      case TIMESTAMP ->
          left.number() == right.number()
              ? left.nanos() - right.nanos()
              : Long.compare(left.number(), right.number());
      default -> Long.compare(left.number(), right.number());
    };
  }

  private static int compareNumbers(Cell left, Cell right) {
    if (left.form() == Cell.Form.EXACT && right.form() == Cell.Form.EXACT) {
      int scale = Math.max(left.scale(), right.scale());
      long first =
          left.scale() == scale
              ? left.number()
              : LongMath.saturatedMultiply(left.number(), Cell.tenTo(scale - left.scale()));
      long second =
          right.scale() == scale
              ? right.number()
              : LongMath.saturatedMultiply(right.number(), Cell.tenTo(scale - right.scale()));
      if (first != second || (first != Long.MAX_VALUE && first != Long.MIN_VALUE)) {
        return Long.compare(first, second);
      }
    }
    return left.decimal().compareTo(right.decimal());
  }
}
