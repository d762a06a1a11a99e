package io.floe.sql.local.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.sql.type.SqlTypes;
import io.floe.type.Cell;
import io.floe.type.SpecialValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.linq4j.function.Strict;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * How generated code carries a {@link SpecialValue}: as a number beyond the range of every real
 * one. So it is compared, sorted, grouped and joined like any other, and only a computation must
 * refuse it.
 */
public final class SpecialValues {
  /** No decimal has that many digits. */
  private static final int EXPONENT = 2000;

  private static final BiMap<SpecialValue, Integer> DAYS =
      ImmutableBiMap.of(
          SpecialValue.NEGATIVE_INFINITY,
          Integer.MIN_VALUE,
          SpecialValue.ZERO_DATE,
          Integer.MIN_VALUE + 1,
          SpecialValue.INFINITY,
          Integer.MAX_VALUE);
  private static final BiMap<SpecialValue, BigDecimal> NUMBERS =
      ImmutableBiMap.of(
          SpecialValue.NEGATIVE_INFINITY,
          BigDecimal.valueOf(-2, -EXPONENT),
          SpecialValue.ZERO_DATE,
          BigDecimal.valueOf(-1, -EXPONENT),
          SpecialValue.INFINITY,
          BigDecimal.valueOf(1, -EXPONENT),
          SpecialValue.NAN,
          BigDecimal.valueOf(2, -EXPONENT));

  private SpecialValues() {}

  /** Whether a value of the type may be one. */
  static boolean occurIn(RelDataType type) {
    return SqlTypeUtil.isDate(type) || SqlTypes.isTimestamp(type) || SqlTypeUtil.isDecimal(type);
  }

  static Object toLocal(SpecialValue value, RelDataType type) {
    return requireNonNull(SqlTypeUtil.isDate(type) ? DAYS.get(value) : NUMBERS.get(value));
  }

  /** Takes a date's number, or a decimal. Null for an ordinary value. */
  static @Nullable SpecialValue of(@Nullable Object local) {
    if (local instanceof BigDecimal number) {
      return isSpecial(number) ? NUMBERS.inverse().get(number) : null;
    }
    return DAYS.inverse().get(local);
  }

  static BigDecimal number(SpecialValue value) {
    return requireNonNull(NUMBERS.get(value));
  }

  static boolean isSpecial(BigDecimal number) {
    return number.scale() == -EXPONENT;
  }

  @Strict
  public static int ordinaryDate(int date) {
    if (of(date) != null) {
      throw cannotCompute();
    }
    return date;
  }

  @Strict
  public static BigDecimal ordinaryNumber(BigDecimal number) {
    if (isSpecial(number)) {
      throw cannotCompute();
    }
    return number;
  }

  /** A date as the seconds of a timestamp. */
  @Strict
  public static BigDecimal midnight(int date) {
    SpecialValue special = of(date);
    return special == null
        ? LocalFunctions.fromMillis(1000 * Cell.DAY_SECONDS * date)
        : number(special);
  }

  /** The date of a timestamp's seconds. */
  @Strict
  public static int dateOf(BigDecimal seconds) {
    SpecialValue special = of(seconds);
    return special == null
        ? Math.toIntExact(
            Math.floorDiv(LocalFunctions.floorMillis(seconds), 1000 * Cell.DAY_SECONDS))
        : requireNonNull(DAYS.get(special));
  }

  /** For a cast to a decimal that has no fewer digits. */
  @Strict
  public static BigDecimal widened(BigDecimal number, int scale) {
    return isSpecial(number) ? number : number.setScale(scale, RoundingMode.HALF_UP);
  }

  @Strict
  public static double asDouble(BigDecimal number) {
    return of(number) == SpecialValue.NAN ? Double.NaN : number.doubleValue();
  }

  private static FloeException cannotCompute() {
    return new FloeException(
        ErrorCode.INEXPRESSIBLE_VALUE,
        "An expression cannot be computed from a zero date, an infinity or NaN",
        "Mend the value first, as in NULLIF(CAST(x AS VARCHAR), '0000-00-00'), or leave its rows out with WHERE");
  }
}
