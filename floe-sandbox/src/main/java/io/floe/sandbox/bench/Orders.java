package io.floe.sandbox.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** The source tables and views of the benchmark. Each is made when it is first needed. */
enum Orders {
  ORDERS,
  /** With keys that are spread over all 64 bits, in no order. */
  SHUFFLED,
  /** Ten times as many. */
  LARGE,
  LARGE_SHUFFLED,
  /** Shuffled keys, none of which {@link #LARGE_SHUFFLED} has. */
  NEWER,
  /** A two-hundredth of those. */
  FEW_NEWER,
  /** New versions of the first two-thousandth of the orders, all in January 2024. */
  CHANGED,
  /** 200 columns, and as many values as {@link #ORDERS}. */
  WIDE,
  /** Every tenth row lacks its email. */
  FAULTY,
  /** Up to 99 good rows, to be inserted one by one. */
  SINGLES,
  ONE,
  HUNDRED;

  private static final int WIDE_COPIES = 25;
  private static final Map<String, String> COLUMNS =
      ImmutableMap.of(
          "id",
          "Int64",
          "customer_id",
          "Int32",
          "status",
          "LowCardinality(String)",
          "amount",
          "Decimal(12, 2)",
          "quantity",
          "Int16",
          "email",
          "Nullable(String)",
          "created_at",
          "DateTime64(6, 'UTC')",
          "note",
          "Nullable(String)");

  String table() {
    return Ascii.toLowerCase(name());
  }

  long rows(long ofOrders) {
    return switch (this) {
      case ORDERS, SHUFFLED, NEWER, FAULTY -> ofOrders;
      case LARGE, LARGE_SHUFFLED -> 10 * ofOrders;
      case FEW_NEWER -> ofOrders / 200;
      case CHANGED -> ofOrders / 2000;
      case WIDE -> ofOrders / WIDE_COPIES;
      case SINGLES -> Math.min(99, ofOrders / 1000);
      case ONE -> 1;
      case HUNDRED -> 100;
    };
  }

  /** The table of which it is a view, or itself. */
  Orders base() {
    return switch (this) {
      case ORDERS, LARGE, WIDE, FAULTY -> this;
      case LARGE_SHUFFLED -> LARGE;
      case SHUFFLED, NEWER, FEW_NEWER, CHANGED, SINGLES, ONE, HUNDRED -> ORDERS;
    };
  }

  /** PostgreSQL's statements, once its base exists. */
  String definition(long ofOrders) {
    String filled =
        "CREATE UNLOGGED TABLE %1$s (LIKE model INCLUDING ALL); INSERT INTO %1$s SELECT %2$s FROM make_orders(%3$s); VACUUM ANALYZE %1$s;";
    return switch (this) {
      case ORDERS, LARGE -> filled.formatted(table(), "*", rows(ofOrders));
      case FAULTY ->
          filled.formatted(
              table(),
              columnsWith("email", "CASE WHEN id % 10 > 0 THEN email END"),
              rows(ofOrders));
      case SHUFFLED, LARGE_SHUFFLED -> view("hashint8extended(id, 0)", "");
      case NEWER -> view("hashint8extended(-id, 0)", "");
      case FEW_NEWER -> view("hashint8extended(-id, 0)", " WHERE id <= " + rows(ofOrders));
      case CHANGED ->
          "CREATE VIEW changed AS SELECT %s FROM orders WHERE id <= %s;"
              .formatted(
                  columnsWith("created_at", "timestamp '2024-01-20 00:00:00'"), rows(ofOrders));
      case SINGLES, ONE, HUNDRED -> view("id", " WHERE id <= " + rows(ofOrders) + " ORDER BY id");
      // Else PostgreSQL would store its texts apart, and take longer to find them than to send
      // them.
      case WIDE ->
          "CREATE TEMP TABLE narrow (LIKE model); INSERT INTO narrow SELECT * FROM make_orders(%s); CREATE UNLOGGED TABLE wide WITH (toast_tuple_target = 8160) AS SELECT %s FROM narrow; VACUUM ANALYZE wide;"
              .formatted(rows(ofOrders), eachColumn((name, copy) -> name + " AS " + copy));
    };
  }

  /** The columns of its target. */
  String targetColumns() {
    return eachColumn((name, copy) -> copy + " " + COLUMNS.get(name));
  }

  private String view(String key, String rest) {
    return "CREATE VIEW %s AS SELECT %s FROM %s%s;"
        .formatted(table(), columnsWith("id", key), base().table(), rest);
  }

  private String columnsWith(String replaced, String value) {
    return eachColumn((name, copy) -> name.equals(replaced) ? value + " AS " + name : name);
  }

  /** The argument takes an order's column, and the name of one copy of it. */
  private String eachColumn(BinaryOperator<String> spelling) {
    return IntStream.range(0, this == WIDE ? WIDE_COPIES : 1)
        .boxed()
        .flatMap(
            copy ->
                COLUMNS.keySet().stream()
                    .map(name -> spelling.apply(name, copy == 0 ? name : name + "_" + copy)))
        .collect(joining(", "));
  }
}
