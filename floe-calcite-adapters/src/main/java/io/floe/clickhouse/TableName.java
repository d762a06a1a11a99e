package io.floe.clickhouse;

import io.floe.source.Dialect;
import io.floe.source.jdbc.ClickHouseDialect;

/** A ClickHouse table, in its exact letter case. */
public record TableName(String database, String table) {
  static final Dialect DIALECT = new ClickHouseDialect();

  String sql() {
    return DIALECT.identifier(database) + "." + DIALECT.identifier(table);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
