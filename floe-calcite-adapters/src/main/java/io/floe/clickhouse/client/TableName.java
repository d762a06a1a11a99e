package io.floe.clickhouse.client;

/** A ClickHouse table, in its exact letter case. */
public record TableName(String database, String table) {
  public String sql() {
    return Sql.name(database) + "." + Sql.name(table);
  }

  /** Picks its rows in system.tables, system.columns or system.parts. */
  public String filter() {
    return "database = %s AND table = %s".formatted(Sql.text(database), Sql.text(table));
  }

  public TableName sibling(String other) {
    return new TableName(database, other);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
