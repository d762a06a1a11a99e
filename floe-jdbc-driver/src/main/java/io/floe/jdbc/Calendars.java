package io.floe.jdbc;

import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/** Java's old date classes in a caller's calendar. Fields are copied, so old dates do not drift. */
final class Calendars {
  private Calendars() {}

  static LocalDateTime wallClock(Date instant, Calendar zone) {
    Calendar calendar = new GregorianCalendar(zone.getTimeZone());
    calendar.setTime(instant);
    return LocalDateTime.of(
        calendar.get(Calendar.YEAR),
        calendar.get(Calendar.MONTH) + 1,
        calendar.get(Calendar.DAY_OF_MONTH),
        calendar.get(Calendar.HOUR_OF_DAY),
        calendar.get(Calendar.MINUTE),
        calendar.get(Calendar.SECOND));
  }

  /** Of the whole second. */
  static long epochMillis(LocalDateTime wallClock, @Nullable Calendar zone) {
    Calendar calendar =
        zone == null ? new GregorianCalendar() : new GregorianCalendar(zone.getTimeZone());
    calendar.clear();
    calendar.set(
        wallClock.getYear(),
        wallClock.getMonthValue() - 1,
        wallClock.getDayOfMonth(),
        wallClock.getHour(),
        wallClock.getMinute(),
        wallClock.getSecond());
    return calendar.getTimeInMillis();
  }
}
