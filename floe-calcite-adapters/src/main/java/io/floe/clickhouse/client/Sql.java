package io.floe.clickhouse.client;

import static java.util.stream.Collectors.joining;

import io.floe.source.Dialect;
import io.floe.type.Column;
import java.util.Collection;
import java.util.List;

/** Quotes names and values for the statements that the driver itself sends to ClickHouse. */
public final class Sql {
  private static final Dialect DIALECT = new ClickHouseDialect();

  private Sql() {}

  public static String name(String name) {
    return DIALECT.identifier(name);
  }

  public static String names(Collection<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  /** The columns as operands of IN. */
  public static String comparable(List<Column> columns) {
    return columns.stream()
        .map(column -> comparable(column, name(column.name())))
        .collect(joining(", "));
  }

  /** IN refuses JSON, so its text stands in, which has its keys in order. */
  public static String comparable(Column column, String expression) {
    return column.type().holdsJson() ? "toJSONString(" + expression + ")" : expression;
  }

  public static String text(Object value) {
    return DIALECT.text(value.toString());
  }
}
