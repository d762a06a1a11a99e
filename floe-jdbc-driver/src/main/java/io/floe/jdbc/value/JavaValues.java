package io.floe.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.NumberText;
import io.floe.type.TemporalText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Converts the engine's values to the classes that a caller asks for, exactly or not at all. */
final class JavaValues {
  private static final Map<Class<?>, Function<Object, Object>> CONVERSIONS =
      ImmutableMap.<Class<?>, Function<Object, Object>>builder()
          .put(String.class, JavaValues::toText)
          .put(Boolean.class, JavaValues::toBoolean)
          .put(Byte.class, value -> toWhole(value).byteValueExact())
          .put(Short.class, value -> toWhole(value).shortValueExact())
          .put(Integer.class, value -> toWhole(value).intValueExact())
          .put(Long.class, value -> toWhole(value).longValueExact())
          .put(BigInteger.class, value -> toWhole(value).toBigIntegerExact())
          .put(BigDecimal.class, JavaValues::toDecimal)
          // Asking for a float is asking for the nearest one.
          .put(Float.class, value -> toNearest(value, Number::floatValue))
          .put(Double.class, value -> toNearest(value, Number::doubleValue))
          .put(byte[].class, value -> ((String) value).getBytes(UTF_8))
          .put(UUID.class, JavaValues::toUuid)
          .put(LocalDate.class, value -> toTimestamp(value).toLocalDate())
          .put(LocalTime.class, JavaValues::toTime)
          .put(LocalDateTime.class, JavaValues::toTimestamp)
          .put(Instant.class, value -> toTimestamp(value).toInstant(ZoneOffset.UTC))
          .put(OffsetDateTime.class, value -> toTimestamp(value).atOffset(ZoneOffset.UTC))
          .put(ZonedDateTime.class, value -> toTimestamp(value).atZone(ZoneOffset.UTC))
          .put(Date.class, value -> LegacyDates.date(toTimestamp(value).toLocalDate(), null))
          .put(Time.class, value -> LegacyDates.time(toTime(value), null))
          .put(Timestamp.class, value -> LegacyDates.timestamp(toTimestamp(value), null))
          .put(java.util.Date.class, value -> LegacyDates.timestamp(toTimestamp(value), null))
          .buildOrThrow();

  private JavaValues() {}

  /** The last argument names the column, for an error. */
  static <T> T convert(Object value, Class<T> wanted, String column) {
    Class<T> type = Primitives.wrap(wanted);
    try {
      return type.cast(
          type.isInstance(value)
              ? value
              : CONVERSIONS.getOrDefault(type, Function.identity()).apply(value));
    } catch (ArithmeticException
        | ClassCastException
        | DateTimeException
        | IllegalArgumentException e) {
      throw new FloeException(
          ErrorCode.CANNOT_CONVERT,
          "A value of the column %s has no equal %s".formatted(column, type.getSimpleName()),
          "Use getObject, or the getter of the column's own type");
    }
  }

  private static String toText(Object value) {
    if (value instanceof LocalDateTime timestamp) {
      return CellText.of(timestamp);
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    // Java 17's own text of a float is not always the shortest.
    if (value instanceof Double number) {
      return NumberOutput.toString(number, true);
    }
    if (value instanceof Float number) {
      return NumberOutput.toString(number, true);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** A large float's text has zeros in place of its last digits. */
  private static BigDecimal toWhole(Object value) {
    return value instanceof Double || value instanceof Float
        ? new BigDecimal(((Number) value).doubleValue())
        : toDecimal(value);
  }

  /** Java's own parser takes 1-2-3-4-5 for one. */
  private static UUID toUuid(Object value) {
    UUID uuid = UUID.fromString((String) value);
    Preconditions.checkArgument(Ascii.equalsIgnoreCase(uuid.toString(), (String) value));
    return uuid;
  }

  private static boolean toBoolean(Object value) {
    Cell cell = cellOf(value instanceof Number ? toDecimal(value).stripTrailingZeros() : value);
    Preconditions.checkArgument(NumberText.parseBoolean(cell));
    return cell.number() != 0;
  }

  private static BigDecimal toDecimal(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof Long number) {
      return BigDecimal.valueOf(number);
    }
    Cell cell = cellOf(value);
    Preconditions.checkArgument(NumberText.parseDecimal(cell));
    return cell.decimal();
  }

  private static Number toNearest(Object value, UnaryOperator<Number> round) {
    Number exact = value instanceof Number number ? number : toDecimal(value);
    Number nearest = round.apply(exact);
    boolean wasInfinite = !(exact instanceof BigDecimal) && Double.isInfinite(exact.doubleValue());
    Preconditions.checkArgument(wasInfinite || !Double.isInfinite(nearest.doubleValue()));
    return nearest;
  }

  private static LocalTime toTime(Object value) {
    return value instanceof String text
        ? LocalTime.parse(text)
        : ((LocalDateTime) value).toLocalTime();
  }

  private static LocalDateTime toTimestamp(Object value) {
    if (value instanceof LocalDateTime timestamp) {
      return timestamp;
    }
    Cell cell = cellOf(value);
    Preconditions.checkArgument(TemporalText.parse(cell));
    return cell.timestamp();
  }

  private static Cell cellOf(Object value) {
    Cell cell = new Cell();
    cell.setText(toText(value));
    return cell;
  }
}
