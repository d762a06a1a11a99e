package io.floe.type;

import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * A column of a table, a query or a target.
 *
 * @param zone of its timestamps that carry none, and of the dates and texts that a timestamp turns
 *     into
 * @param instants whether its timestamps are in UTC already, whatever the zone
 */
public record Column(
    String name, ColumnType type, boolean nullable, ZoneId zone, boolean instants) {
  public Column(String name, ColumnType type, boolean nullable) {
    this(name, type, nullable, ZoneOffset.UTC, false);
  }

  public Column named(String other) {
    return new Column(other, type, nullable, zone, instants);
  }

  public Column in(ZoneId other) {
    return new Column(name, type, nullable, other, instants);
  }

  public Column ofInstants() {
    return new Column(name, type, nullable, zone, true);
  }

  public static Column text(String name) {
    return new Column(name, ColumnType.TEXT, false);
  }

  public static Column count(String name) {
    return new Column(name, ColumnType.signed(64), false);
  }
}
