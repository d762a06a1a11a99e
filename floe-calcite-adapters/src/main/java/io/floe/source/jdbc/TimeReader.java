package io.floe.source.jdbc;

import static io.floe.source.jdbc.JdbcConnection.optional;

import io.floe.type.Cell;
import io.floe.type.CellText;
import io.floe.type.TemporalText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.GregorianCalendar;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's dates or timestamps as their text. The older getters, and many drivers' other
 * ones too, pass through the JVM's zone and the Julian calendar.
 */
final class TimeReader {
  private static final Pattern ZONED = Pattern.compile("(?i).*(tz|offset|with (local )?time zone)");
  private static final Pattern ISO = Pattern.compile("\\s*+[-+]?\\d{4,}-\\d\\d?-\\d.*");

  /** The Julian calendar moves the ten days before this one forward. */
  private static final LocalDateTime GREGORIAN = LocalDateTime.of(1582, 10, 15, 0, 0);

  private static final Duration JULIAN_GAP = Duration.ofDays(10);

  /** No place has this offset, so a driver that ignores the calendar cannot seem to follow it. */
  private static final ZoneOffset NOWHERE = ZoneOffset.ofHoursMinutes(-11, -11);

  private final ResultSet rows;
  private final int index;
  private final boolean isDate;
  private final boolean isZoned;
  private final ZoneId jvmZone = ZoneId.systemDefault();

  /**
   * Whether the driver has given a date as an object, and so does not keep them as text or numbers.
   */
  private boolean hasObjects;

  /** Whether it is worth asking for java.time. A refusal costs an exception. */
  private boolean hasJavaTime = true;

  private boolean hasGivenJavaTime;

  TimeReader(ResultSet rows, int index, boolean isDate) {
    this.rows = rows;
    this.index = index;
    this.isDate = isDate;
    this.isZoned =
        ZONED.matcher(optional(() -> rows.getMetaData().getColumnTypeName(index), "")).matches();
  }

  /** A value that is no date, such as a zero date, comes as the driver's own text. */
  @Nullable Object read() throws SQLException {
    if (!hasObjects) {
      Object stored =
          optional(() -> Optional.ofNullable(rows.getObject(index)), Optional.empty()).orElse(null);
      if (stored == null || stored instanceof String || stored instanceof Number) {
        return rows.getString(index);
      }
      hasObjects = true;
    }
    Object typed = hasJavaTime ? javaTime() : null;
    if (typed instanceof OffsetDateTime time) {
      return CellText.of(time.toLocalDateTime()) + time.getOffset();
    }
    LocalDateTime time =
        typed instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) typed;
    return time == null ? withoutJavaTime() : shown(unmoved(time));
  }

  private @Nullable Object javaTime() {
    Class<?> wanted =
        isZoned ? OffsetDateTime.class : isDate ? LocalDate.class : LocalDateTime.class;
    try {
      Object value = rows.getObject(index, wanted);
      hasGivenJavaTime |= value != null;
      return value;
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      hasJavaTime = hasGivenJavaTime;
      return null;
    }
  }

  /**
   * The text may lack digits, and the timestamp may have been moved or made up. The text counts
   * where they disagree.
   */
  private @Nullable Object withoutJavaTime() throws SQLException {
    String text = rows.getString(index);
    Timestamp stamp =
        text == null
            ? null
            : optional(
                    () -> Optional.ofNullable(rows.getTimestamp(index)),
                    Optional.<Timestamp>empty())
                .orElse(null);
    if (text == null || stamp == null) {
      return text;
    }
    Cell written = new Cell();
    written.setText(text);
    boolean isIso = ISO.matcher(text).matches();
    LocalDateTime time =
        isZoned
            ? LocalDateTime.ofInstant(stamp.toInstant(), ZoneOffset.UTC)
            : stamp.toLocalDateTime();
    if ((isIso
            && !(TemporalText.parse(written)
                && written.isWallClock() != isZoned
                && written.number() == time.toEpochSecond(ZoneOffset.UTC)))
        || (!isIso && !text.matches(".*\\d.*"))) {
      return text;
    }
    return isZoned ? CellText.of(time) + ZoneOffset.UTC : shown(unmoved(time));
  }

  private Object shown(LocalDateTime time) {
    return isDate && time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time;
  }

  /**
   * A time that the JVM's clocks skip comes out as the one just after them. Such a time is asked
   * for again in two other ways.
   */
  private LocalDateTime unmoved(LocalDateTime time) throws SQLException {
    Duration gap = gapBefore(time);
    if (gap.isZero()) {
      return time;
    }
    LocalDateTime skipped = time.minus(gap);
    Cell written = new Cell();
    written.setText(String.valueOf(rows.getString(index)));
    GregorianCalendar calendar = GregorianCalendar.from(Instant.EPOCH.atZone(NOWHERE));
    boolean isSkipped =
        (TemporalText.parse(written) && written.number() == skipped.toEpochSecond(ZoneOffset.UTC))
            || optional(
                () ->
                    rows.getTimestamp(index, calendar)
                        .toInstant()
                        .equals(skipped.toInstant(NOWHERE)),
                false);
    return isSkipped ? skipped : time;
  }

  private Duration gapBefore(LocalDateTime time) {
    if (!time.isBefore(GREGORIAN) && time.isBefore(GREGORIAN.plus(JULIAN_GAP))) {
      return JULIAN_GAP;
    }
    ZoneOffsetTransition last =
        jvmZone.getRules().previousTransition(time.atZone(jvmZone).toInstant().plusSeconds(1));
    return last != null
            && last.isGap()
            && time.isBefore(last.getDateTimeAfter().plus(last.getDuration()))
        ? last.getDuration()
        : Duration.ZERO;
  }
}
