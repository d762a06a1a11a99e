package io.floe.batch;

/** A column of a table, a query or a target. */
public record Column(String name, ColumnType type, boolean nullable) {
  public Column named(String other) {
    return new Column(other, type, nullable);
  }
}
