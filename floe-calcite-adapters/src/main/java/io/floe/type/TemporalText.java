package io.floe.type;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads a date with an optional time and offset from a cell's bytes, in ISO order only. It is
 * written out because {@code DateTimeFormatter} makes a dozen objects for each value.
 */
public final class TemporalText {
  private static final int NONE = Integer.MIN_VALUE;

  private final byte[] text;
  private int position;
  private int end;
  private int nanos;
  private boolean hasOffset;

  private TemporalText(Cell cell) {
    text = cell.bytes();
    end = cell.length();
    while (end > 0 && CellText.isBlank(text[end - 1])) {
      end--;
    }
    while (position < end && CellText.isBlank(text[position])) {
      position++;
    }
  }

  /**
   * Turns {@code 2024-2-9}, {@code 2024-02-09 10:11} or {@code 2024-02-09T10:11:12.5+02:00} into a
   * timestamp. Anything else leaves the cell as it was.
   */
  public static boolean parse(Cell cell) {
    return new TemporalText(cell).readInto(cell);
  }

  /** Turns {@code 9:30}, {@code 10:11:12.5} or {@code -100:00:00} into a time. */
  public static boolean parseTime(Cell cell) {
    TemporalText time = new TemporalText(cell);
    int sign = time.skip('-') ? -1 : 1;
    int second = time.seconds(3, 999, ':');
    if (second == NONE || time.position < time.end) {
      return false;
    }
    cell.setTime(sign * (second * Cell.SECOND_NANOS + time.nanos));
    return true;
  }

  /**
   * Turns a timestamp at midnight into its date. Any other has no date of equal value, and one with
   * an offset has two.
   */
  public static boolean narrowToDate(Cell cell) {
    if (cell.hasOffset() || cell.nanos() != 0 || cell.number() % Cell.DAY_SECONDS != 0) {
      return false;
    }
    cell.setDate(cell.number() / Cell.DAY_SECONDS);
    return true;
  }

  private boolean readInto(Cell cell) {
    int day = epochDay();
    if (day == NONE) {
      return false;
    }
    int second = 0;
    int offset = 0;
    if (position < end) {
      // Db2 writes 2024-02-09-10.11.12.
      second =
          skip(' ') || skip('T') || skip('t')
              ? seconds(2, 23, ':')
              : skip('-') ? dottedSeconds() : NONE;
      hasOffset = position < end;
      offset = second == NONE ? NONE : offset();
    }
    if (offset == NONE || position < end) {
      return false;
    }
    if (hasOffset) {
      cell.setOffsetTime(day * Cell.DAY_SECONDS + second, nanos, offset);
    } else {
      cell.setWallClock(day * Cell.DAY_SECONDS + second, nanos);
    }
    return true;
  }

  private int epochDay() {
    int year = digits(4, 4, 9999);
    int month = skip('-') ? digits(1, 2, 12) : NONE;
    int day = skip('-') ? digits(1, 2, 31) : NONE;
    if (year < 1 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return NONE;
    }
    return (int) LocalDate.of(year, month, day).toEpochDay();
  }

  /** All of its parts, so that a date with an offset is not taken for one. */
  private int dottedSeconds() {
    return end - position >= "10.11.12".length() ? seconds(2, 23, '.') : NONE;
  }

  private int seconds(int hourDigits, int lastHour, char separator) {
    int hour = digits(1, hourDigits, lastHour);
    int minute = skip(separator) ? digits(1, 2, 59) : NONE;
    int second = 0;
    if (skip(separator)) {
      second = digits(1, 2, 59);
      if (skip('.') || skip(',')) {
        int start = position;
        int fraction = digits(1, 9, 999_999_999);
        nanos = fraction == NONE ? NONE : (int) (fraction * Cell.tenTo(9 - (position - start)));
        // Nothing holds more digits, so only zeros may follow.
        while (position < end && text[position] == '0') {
          position++;
        }
      }
    }
    return hour < 0 || minute < 0 || second < 0 || nanos < 0
        ? NONE
        : hour * 3600 + minute * 60 + second;
  }

  private int offset() {
    skip(' ');
    if (position == end || skip('Z') || skip('z')) {
      return 0;
    }
    int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
    int hours = digits(2, 2, 18);
    int minutes = skip(':') || position < end ? digits(2, 2, 59) : 0;
    int seconds = skip(':') ? digits(2, 2, 59) : 0;
    return sign == 0 || hours < 0 || minutes < 0 || seconds < 0
        ? NONE
        : sign * (hours * 3600 + minutes * 60 + seconds);
  }

  private int digits(int fewest, int most, int greatest) {
    int start = position;
    int value = 0;
    while (position < end
        && position - start < most
        && text[position] >= '0'
        && text[position] <= '9') {
      value = value * 10 + text[position++] - '0';
    }
    return position - start < fewest || value > greatest ? NONE : value;
  }

  private boolean skip(char expected) {
    if (position < end && text[position] == expected) {
      position++;
      return true;
    }
    return false;
  }
}
