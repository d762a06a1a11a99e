package io.floe.clickhouse;

import static java.util.stream.Collectors.joining;

import io.floe.batch.Column;
import io.floe.source.Dialect;
import io.floe.source.clickhouse.ClickHouseDialect;
import java.util.Collection;
import java.util.List;

/** Puts names and values into the driver's own statements. */
final class Sql {
  private static final Dialect DIALECT = new ClickHouseDialect();

  private Sql() {}

  static String name(String name) {
    return DIALECT.identifier(name);
  }

  static String names(Collection<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  /** The columns as operands of IN. */
  static String comparable(List<Column> columns) {
    return columns.stream()
        .map(column -> comparable(column, name(column.name())))
        .collect(joining(", "));
  }

  /** IN refuses JSON, so its text stands in, which has its keys in order. */
  static String comparable(Column column, String expression) {
    return column.type().holdsJson() ? "toJSONString(" + expression + ")" : expression;
  }

  static String text(Object value) {
    return DIALECT.text(value.toString());
  }
}
