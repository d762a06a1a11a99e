package io.floe.config.sync;

import com.google.common.collect.Comparators;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An ISO 8601 duration, which may have months and years. */
public record TimeSpan(Period period, Duration duration) {
  public static final TimeSpan ZERO = new TimeSpan(Period.ZERO, Duration.ZERO);
  private static final Pattern WRITTEN =
      Pattern.compile("(?i)P(?=.)((?:\\d{1,6}[YMWD])*)(T[\\d.,HMS]{2,40})?");

  /** Absent if the text is none. */
  public static Optional<TimeSpan> parse(String text) {
    Matcher parts = WRITTEN.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new TimeSpan(
              parts.group(1).isEmpty() ? Period.ZERO : Period.parse("P" + parts.group(1)),
              parts.group(2) == null ? Duration.ZERO : Duration.parse("P" + parts.group(2))));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  public boolean isZero() {
    return period.isZero() && duration.isZero();
  }

  /** By the calendar of UTC. It may lie before the year 1, but never beyond what Java can hold. */
  public Instant before(Instant moment) {
    return moment
        .atOffset(ZoneOffset.UTC)
        .minus(period)
        .minus(Comparators.min(duration, ChronoUnit.MILLENNIA.getDuration().multipliedBy(10)))
        .toInstant();
  }
}
