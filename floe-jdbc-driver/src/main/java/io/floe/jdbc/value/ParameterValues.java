package io.floe.jdbc.value;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import io.floe.type.CellText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.UUID;

/** Turns what a caller sets as a parameter into one of the engine's values. */
public final class ParameterValues {
  /** Far more than any column holds. Written out, a larger exponent would fill the heap. */
  private static final int MOST_DIGITS = 1000;

  private ParameterValues() {}

  public static Object of(Object value) {
    if (value instanceof java.util.Date instant) {
      return of(LegacyDates.local(instant, null));
    }
    if (value instanceof Calendar calendar) {
      return of(calendar.toInstant());
    }
    if (value instanceof LocalTime time) {
      return CellText.ofTime(time.toNanoOfDay());
    }
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    }
    if (value instanceof BigInteger number) {
      return of(new BigDecimal(number));
    }
    if (value instanceof BigDecimal number
        && (number.scale() > MOST_DIGITS
            || (long) number.precision() - number.scale() > MOST_DIGITS)) {
      throw outOfRange("a number of up to " + MOST_DIGITS + " digits");
    }
    if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      return inUtc(Instant.from((TemporalAccessor) value));
    }
    if (value instanceof String
        || value instanceof Character
        || value instanceof UUID
        || value instanceof URL) {
      return value.toString();
    }
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (value instanceof Boolean
        || value instanceof Long
        || value instanceof Float
        || value instanceof Double
        || value instanceof BigDecimal
        || value instanceof LocalDate
        || value instanceof LocalDateTime) {
      return value;
    }
    if (JsonParameters.isNested(value)) {
      return JsonParameters.text(value);
    }
    // Not as unsupported, whose SQLState makes a pool discard the connection.
    throw new FloeException(
        ErrorCode.CANNOT_CONVERT,
        "A parameter of " + value.getClass() + " has no SQL type",
        "Pass it as text");
  }

  private static LocalDateTime inUtc(Instant instant) {
    try {
      return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw outOfRange("a time in the years 1 to 9999, or NULL");
    }
  }

  private static FloeException outOfRange(String wanted) {
    return new FloeException(
        ErrorCode.CANNOT_CONVERT,
        "A parameter is beyond the range of every column",
        "Give it " + wanted);
  }
}
