package io.floe.source;

/** A part of a date, by which a source can group. */
public enum CalendarField {
  YEAR,
  QUARTER,
  MONTH,
  DAY
}
