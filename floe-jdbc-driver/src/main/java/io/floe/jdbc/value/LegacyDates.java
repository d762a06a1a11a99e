package io.floe.jdbc.value;

import io.floe.error.ErrorCode;
import io.floe.error.FloeException;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts between java.time and the date classes of java.sql, in the zone of a caller's Calendar
 * or, for null, of the JVM. Fields are copied, so old dates do not drift.
 */
public final class LegacyDates {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private LegacyDates() {}

  /** The date, the time of day or both, as the value's class says. */
  public static Temporal local(java.util.Date value, @Nullable Calendar zone) {
    Calendar calendar = in(zone);
    calendar.setTime(value);
    try {
      LocalDateTime wallClock = wallClock(calendar);
      return value instanceof Timestamp timestamp
          ? wallClock.withNano(timestamp.getNanos())
          : value instanceof Date
              ? wallClock.toLocalDate()
              : value instanceof Time ? wallClock.toLocalTime() : wallClock;
    } catch (DateTimeException e) {
      throw new FloeException(
          ErrorCode.CANNOT_CONVERT,
          "The parameter is a leap day of the Julian calendar only",
          "Pass a LocalDate or a LocalDateTime");
    }
  }

  static Timestamp timestamp(LocalDateTime wallClock, @Nullable Calendar zone) {
    return equalTimestamp(wallClock, zone).orElseThrow(() -> skipped(zone));
  }

  /**
   * The Timestamp that shows that wall-clock time. There may be none: the clocks skip an hour in
   * spring, and skipped ten days in 1582.
   */
  static Optional<Timestamp> equalTimestamp(LocalDateTime wallClock, @Nullable Calendar zone) {
    Calendar calendar = at(wallClock, zone);
    Timestamp timestamp = new Timestamp(calendar.getTimeInMillis());
    timestamp.setNanos(wallClock.get(ChronoField.NANO_OF_SECOND));
    return wallClock(calendar).equals(wallClock.withNano(0))
        ? Optional.of(timestamp)
        : Optional.empty();
  }

  /** At the day's first moment, which is not midnight everywhere. */
  static Date date(LocalDate date, @Nullable Calendar zone) {
    Calendar calendar = at(date.atStartOfDay(), zone);
    if (!wallClock(calendar).toLocalDate().equals(date)) {
      throw skipped(zone);
    }
    return new Date(calendar.getTimeInMillis());
  }

  /** To the millisecond, which is all that the class holds. */
  static Time time(LocalTime time, @Nullable Calendar zone) {
    return new Time(
        at(time.atDate(LocalDate.EPOCH), zone).getTimeInMillis()
            + time.get(ChronoField.MILLI_OF_SECOND));
  }

  private static Calendar in(@Nullable Calendar zone) {
    return zone == null ? new GregorianCalendar() : new GregorianCalendar(zone.getTimeZone());
  }

  /** At the whole second. */
  private static Calendar at(LocalDateTime wallClock, @Nullable Calendar zone) {
    Calendar calendar = in(zone);
    calendar.clear();
    calendar.set(
        wallClock.getYear(),
        wallClock.getMonthValue() - 1,
        wallClock.getDayOfMonth(),
        wallClock.getHour(),
        wallClock.getMinute(),
        wallClock.getSecond());
    return calendar;
  }

  private static LocalDateTime wallClock(Calendar calendar) {
    int year = calendar.get(Calendar.YEAR);
    return LocalDateTime.of(
        calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
        calendar.get(Calendar.MONTH) + 1,
        calendar.get(Calendar.DAY_OF_MONTH),
        calendar.get(Calendar.HOUR_OF_DAY),
        calendar.get(Calendar.MINUTE),
        calendar.get(Calendar.SECOND),
        calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  private static FloeException skipped(@Nullable Calendar zone) {
    return new FloeException(
        ErrorCode.CANNOT_CONVERT,
        "The value is a time that the calendar of "
            + in(zone).getTimeZone().getID()
            + " skips, so java.sql's classes would move it",
        "Use getObject with a java.time class, pass a Calendar in UTC, or run the JVM in UTC");
  }
}
