package io.floe.clickhouse;

import static java.util.stream.Collectors.joining;

import io.floe.source.Dialect;
import io.floe.source.jdbc.ClickHouseDialect;
import java.util.Collection;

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

  static String text(Object value) {
    return DIALECT.text(value.toString());
  }
}
