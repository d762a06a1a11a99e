package io.floe.type;

import com.google.common.base.Strings;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;

/**
 * A {@link DateTimeFormatter} pattern that reads dates or times strictly, with English names in any
 * letter case.
 */
public final class TimePattern {
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2031, 11, 23, 17, 48, 59, 123_456_789, ZoneOffset.ofHours(2));

  private final String pattern;
  private final DateTimeFormatter formatter;

  /** The digits that an integer is padded to, since it has lost its leading zeros. */
  private final int width;

  /** Throws {@link IllegalArgumentException} for a pattern that is not valid. */
  public TimePattern(String pattern) {
    this.pattern = pattern;
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    // Read strictly, a year needs its era.
    this.formatter =
        (letters().contains("y") ? builder.parseDefaulting(ChronoField.ERA, 1) : builder)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    // Padded for yyyyMMdd, 240101 would be in the year 24.
    this.width = pattern.matches("(?![yu]{4})[yuMdDHmsS]+") ? pattern.length() : 0;
  }

  /**
   * Whether it gives a whole time of day, or else a whole date and no part of a time that would be
   * dropped.
   */
  public boolean isWhole(boolean ofTime) {
    try {
      TemporalAccessor read = formatter.parse(formatter.format(SAMPLE));
      boolean hasDate = read.query(TemporalQueries.localDate()) != null;
      boolean hasTime = read.query(TemporalQueries.localTime()) != null;
      // Beside a month, the day of the year is a mistyped dd.
      return ofTime
          ? hasTime && !letters().matches(".*[yuYMLdDVvzOXxZ].*")
          : hasDate
              && hasTime == letters().matches(".*[hHkKmsSanNA].*")
              && !letters().matches("(?=.*M).*D.*");
    } catch (DateTimeException e) {
      return false;
    }
  }

  /**
   * Puts the text's date, timestamp or time into the cell. Returns false, and leaves the cell
   * alone, if it has none.
   */
  public boolean read(String text, boolean wasNumber, Cell cell) {
    TemporalAccessor read;
    try {
      read = formatter.parse(wasNumber ? Strings.padStart(text, width, '0') : text);
    } catch (DateTimeException e) {
      return false;
    }
    LocalDate date = read.query(TemporalQueries.localDate());
    LocalTime time = read.query(TemporalQueries.localTime());
    if (date == null) {
      if (time != null) {
        cell.setTime(time.toNanoOfDay());
      }
      return time != null;
    }
    if (time == null) {
      cell.setDate(date.toEpochDay());
      return true;
    }
    LocalDateTime local = date.atTime(time);
    ZoneId zone =
        read.isSupported(ChronoField.OFFSET_SECONDS)
            ? ZoneOffset.from(read)
            : read.query(TemporalQueries.zoneId());
    if (zone == null) {
      cell.setValue(local);
      return true;
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() == 1) {
      cell.setOffsetTime(
          local.toEpochSecond(ZoneOffset.UTC),
          local.get(ChronoField.NANO_OF_SECOND),
          offsets.get(0).getTotalSeconds());
    }
    return offsets.size() == 1;
  }

  @Override
  public String toString() {
    return pattern;
  }

  private String letters() {
    return pattern.replaceAll("'[^']*'", "");
  }
}
