package io.floe.sql.local.expression;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.google.common.base.Preconditions;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.ColumnType;
import io.floe.type.SpecialValue;
import io.floe.type.TemporalText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.function.Strict;
import org.apache.calcite.runtime.JsonFunctions;
import org.jspecify.annotations.Nullable;

/**
 * The timestamp, number and JSON functions that generated code calls. Calcite holds a timestamp as
 * milliseconds, so here one is carried as decimal seconds with nine places, and becomes
 * milliseconds only where nothing is lost.
 */
public final class LocalFunctions {
  static final int NANO_DIGITS = 9;
  private static final ObjectReader JSON =
      new ObjectMapper()
          .readerFor(Object.class)
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private LocalFunctions() {}

  public static @Nullable Object get(Supplier<@Nullable Object> supplier) {
    return supplier.get();
  }

  public static @Nullable Object apply(
      Function<@Nullable Object, @Nullable Object> function, @Nullable Object value) {
    return function.apply(value);
  }

  @Strict
  public static int epochDay(int date) {
    return date;
  }

  @Strict
  public static long days(long count) {
    return Math.toIntExact(count) * 1000L * Cell.DAY_SECONDS;
  }

  @Strict
  public static BigDecimal binaryNumber(String bits) {
    return new BigDecimal(new BigInteger(bits, 2));
  }

  @Strict
  public static BigDecimal fromMillis(long millis) {
    return BigDecimal.valueOf(millis, 3).setScale(NANO_DIGITS);
  }

  /** For a function that ignores the rest anyway, such as EXTRACT(YEAR ...). */
  @Strict
  public static long floorMillis(BigDecimal seconds) {
    return seconds.setScale(3, RoundingMode.FLOOR).unscaledValue().longValueExact();
  }

  @Strict
  public static long exactMillis(BigDecimal seconds) {
    if (seconds.stripTrailingZeros().scale() > 3) {
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          "An expression would lose a timestamp's digits beyond the millisecond",
          "CAST the timestamp to TIMESTAMP(3) first, or compute the expression with floe.native_query");
    }
    return floorMillis(seconds);
  }

  /** Gives a shifted timestamp back the digits that the shift left out. */
  @Strict
  public static BigDecimal restore(long shiftedMillis, BigDecimal original) {
    return fromMillis(shiftedMillis - floorMillis(original)).add(original);
  }

  @Strict
  public static BigDecimal truncate(BigDecimal seconds, int digits) {
    return SpecialValues.isSpecial(seconds)
        ? seconds
        : seconds.setScale(digits, RoundingMode.FLOOR).setScale(NANO_DIGITS);
  }

  @Strict
  public static BigDecimal instant(String text, String zone) {
    Cell cell = new Cell();
    cell.setText(text);
    if (!TemporalText.parse(cell)) {
      Optional<SpecialValue> special = SpecialValue.parse(text, ColumnType.Kind.TIMESTAMP);
      if (special.isPresent()) {
        return SpecialValues.number(special.get());
      }
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          "A text is not a timestamp",
          "Write it as 2024-01-31 10:00:00");
    }
    if (!cell.placeIn(ZoneId.of(zone))) {
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          "A timestamp is one that the clocks of " + zone + " skip or repeat",
          "In an INSERT, select the column as it is: the gate then rejects only those rows");
    }
    return seconds(cell.timestamp());
  }

  @Strict
  public static BigDecimal wallClock(BigDecimal seconds, String zone) {
    return SpecialValues.isSpecial(seconds)
        ? seconds
        : seconds(
            LocalDateTime.ofInstant(timestamp(seconds).toInstant(ZoneOffset.UTC), ZoneId.of(zone)));
  }

  /** Calcite's own cast takes 25:61 for a time. */
  @Strict
  public static int timeOfDay(String text) {
    Cell cell = new Cell();
    cell.setText(text);
    if (!TemporalText.parseTime(cell)
        || cell.number() < 0
        || cell.number() >= Cell.DAY_SECONDS * Cell.SECOND_NANOS
        || !cell.keepDigits(3)) {
      throw new FloeException(
          ErrorCode.EXPRESSION_FAILED,
          "A text is not a time of day in whole milliseconds",
          "Write it as 10:11:12.5");
    }
    return (int) (cell.number() / 1_000_000);
  }

  /** Calcite's own parser reads every number with a point as a double. */
  @Strict
  public static JsonFunctions.JsonValueContext json(String text) {
    try {
      return JsonFunctions.JsonValueContext.withJavaObj(JSON.readValue(text));
    } catch (JacksonException e) {
      return JsonFunctions.JsonValueContext.withException(e);
    }
  }

  @Strict
  public static String format(BigDecimal seconds) {
    return CellText.of(timestamp(seconds));
  }

  /** Calcite's own division keeps 16 digits, whatever the type. */
  @Strict
  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor, int scale) {
    return dividend.divide(divisor, scale, RoundingMode.HALF_UP);
  }

  /** Throws for NaN and the infinities, which Calcite would cast to 0 or the largest integer. */
  @Strict
  public static BigDecimal finite(double value) {
    return new BigDecimal(value);
  }

  /** The number at that scale, unless it has more digits. */
  @Strict
  public static BigDecimal scaled(BigDecimal number, int scale) {
    return number.scale() == scale || SpecialValues.isSpecial(number)
        ? number
        : number.setScale(Math.max(scale, number.stripTrailingZeros().scale()));
  }

  @Strict
  public static double canonicalFloat(double value) {
    return value + 0.0;
  }

  @Strict
  public static float canonicalReal(float value) {
    return value + 0f;
  }

  /** Calcite's own cast would turn 1e300 into infinity. */
  @Strict
  public static float real(double value) {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw new ArithmeticException();
    }
    return (float) value;
  }

  @Strict
  public static boolean atMostOne(long rows) {
    Preconditions.checkState(rows <= 1, "more than one value");
    return true;
  }

  /**
   * A long in the order of Double.compare. Calcite's MIN and MAX turn NaN and infinity into
   * 1.8e308.
   */
  @Strict
  public static long floatKey(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /**
   * NaN equals itself and is above every number, and -0 equals 0. The planner turns NOT (x < y)
   * into x >= y, which is right only in a total order.
   */
  @Strict
  public static long comparedFloat(double value) {
    return floatKey(value + 0.0);
  }

  @Strict
  public static double fromFloatKey(long key) {
    return Double.longBitsToDouble(key < 0 ? key ^ Long.MAX_VALUE : key);
  }

  @Strict
  public static float fromRealKey(long key) {
    return (float) fromFloatKey(key);
  }

  @Strict
  public static String plainText(BigDecimal number, boolean stripZeros) {
    return (stripZeros ? number.stripTrailingZeros() : number).toPlainString();
  }

  static BigDecimal seconds(LocalDateTime timestamp) {
    return BigDecimal.valueOf(timestamp.toEpochSecond(ZoneOffset.UTC))
        .add(BigDecimal.valueOf(timestamp.get(ChronoField.NANO_OF_SECOND), NANO_DIGITS));
  }

  static LocalDateTime timestamp(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return LocalDateTime.ofEpochSecond(
        whole.longValueExact(),
        seconds.subtract(whole).movePointRight(NANO_DIGITS).intValueExact(),
        ZoneOffset.UTC);
  }
}
