package io.floe.sql;

import com.google.errorprone.annotations.FormatMethod;
import io.floe.testing.AwkwardTables;
import java.util.List;
import java.util.Random;

/**
 * Seeded queries over {@link AwkwardTables}, named {@code $a} and {@code $b}, that PostgreSQL can
 * run as they are.
 */
record RandomQueries(Random random) {
  /** Marks where PostgreSQL must be told that a backslash is no escape. */
  static final String STANDARD_LIKE = " /* no escape */";

  private static final List<String> COLUMNS = List.copyOf(AwkwardTables.VALUES.keySet());

  /**
   * @param ordered whether the order of its rows is part of the answer
   */
  record Query(String sql, boolean ordered) {}

  Query next() {
    String column = column();
    String other = column();
    return switch (random.nextInt(12)) {
      case 0 -> unordered("SELECT x.id, x.%s FROM $a x WHERE %s", column, condition("x", 2));
      case 1 ->
          ordered(
              "SELECT x.id, x.%s FROM $a x%s ORDER BY x.%s, x.%s, x.id%s",
              column, where("x"), column + direction(), other + direction(), limit());
      case 2 ->
          unordered(
              "SELECT %s AS u, %s AS v FROM $a x%s", aggregate("x"), aggregate("x"), where("x"));
      case 3 ->
          unordered(
              "SELECT x.%1$s, %2$s AS u, %3$s AS v FROM $a x%4$s GROUP BY x.%1$s%5$s",
              column,
              aggregate("x"),
              aggregate("x"),
              where("x"),
              pick("", " HAVING count(*) > 2", " HAVING min(x.id) < 9"));
      case 4 ->
          unordered(
              "SELECT x.id, y.id AS u, x.%s, y.%s AS v FROM %s%s",
              column, other, join(), where(pick("x", "y")));
      case 5 ->
          unordered(
              "SELECT y.%1$s, %2$s AS u, %3$s AS v FROM %4$s GROUP BY y.%1$s",
              column, aggregate("x"), aggregate("y"), join());
      case 6 ->
          unordered(
              "SELECT x.%1$s FROM $a x%2$s %3$s SELECT y.%1$s FROM $b y%4$s",
              column,
              where("x"),
              pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "EXCEPT ALL", "INTERSECT ALL"),
              where("y"));
      case 7 ->
          unordered(
              "SELECT x.id FROM $a x WHERE %s",
              pick(
                      "x.%1$s IN (SELECT y.%1$s FROM $b y%2$s)",
                      "x.%1$s NOT IN (SELECT y.%1$s FROM $b y%2$s)",
                      "EXISTS (SELECT 1 FROM (SELECT * FROM $b y%2$s) z WHERE z.%1$s = x.%1$s)",
                      "NOT EXISTS (SELECT 1 FROM $b z WHERE z.%1$s > x.%1$s)",
                      "x.%1$s >= (SELECT max(y.%1$s) FROM $b y%2$s)")
                  .formatted(column, where("y")));
      case 8 ->
          unordered(
              "SELECT x.id, (SELECT %s FROM $b y WHERE y.%2$s = x.%2$s) FROM $a x",
              aggregate("y"), column);
      case 9 ->
          ordered(
              "WITH few AS (SELECT * FROM $a x ORDER BY x.%s, x.id LIMIT 15) SELECT DISTINCT x.%2$s FROM few x%3$s ORDER BY x.%2$s%4$s",
              other + direction(), column, where("x"), direction() + limit());
      default ->
          unordered("SELECT x.id, %s AS u, %s AS v FROM $a x%s", window(), window(), where("x"));
    };
  }

  private String join() {
    String column = column();
    String key =
        random.nextInt(4) > 0
            ? "x.%1$s = y.%1$s".formatted(column)
            : pick("x.k = y.big", "x.n = y.k", "x.id = y.id", "x.ts = CAST(y.d AS TIMESTAMP)");
    return "$a x %s JOIN $b y ON %s%s"
        .formatted(
            pick("INNER", "LEFT", "RIGHT", "FULL"),
            key,
            pick(
                "",
                "",
                " AND " + condition(pick("x", "y"), 0),
                " AND x.%1$s %2$s y.%1$s".formatted(column(), operator())));
  }

  private String aggregate(String table) {
    return pick(
            "count(*)",
            "count(%1$s.%2$s)",
            "count(DISTINCT %1$s.%2$s)",
            "min(%1$s.%2$s)",
            "max(%1$s.%2$s)",
            "sum(%1$s.%3$s)",
            "sum(DISTINCT %1$s.%3$s)",
            "round(avg(%1$s.n), 6)",
            "sum(%1$s.n * %1$s.%3$s)",
            "max(%1$s.%3$s - %1$s.n + 0.005)",
            "sum(CASE WHEN %4$s THEN %1$s.%3$s ELSE 0 END)",
            "count(*) FILTER (WHERE %4$s)")
        .formatted(table, column(), pick("k", "big", "n"), condition(table, 0));
  }

  private String window() {
    String partition = pick("", "PARTITION BY x." + column() + " ");
    String peers = "OVER (" + partition + "ORDER BY x." + column() + direction();
    String total =
        pick(
            "count(x.s)",
            "count(*)",
            "sum(x.big)",
            "sum(x.k)",
            "sum(x.n)",
            "min(x." + column() + ")",
            "max(x." + column() + ")");
    String rows =
        pick(
            "",
            " ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
            " ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING",
            " ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING",
            " ROWS UNBOUNDED PRECEDING");
    return switch (random.nextInt(6)) {
      case 0 ->
          pick("rank()", "dense_rank()", "percent_rank()", "cume_dist()", total)
              + " "
              + peers
              + ")";
      case 1 ->
          pick("row_number()", "ntile(3)", "lag(x.%s)", "lead(x.%s, 2)", "lag(x.n, 1, 0)")
                  .formatted(column())
              + " "
              + peers
              + ", x.id)";
      case 2 ->
          pick("first_value(x.%s)", "last_value(x.%s)", "nth_value(x.%s, 2)", total)
                  .formatted(column())
              + " "
              + peers
              + ", x.id"
              + rows
              + ")";
      case 3 -> "round(avg(x." + pick("k", "n") + ") " + peers + ", x.id" + rows + "), 6)";
      case 4 -> total + " OVER (" + partition + ")";
      default -> {
        String key = pick("k", "n", "f", "ts", "d");
        String distance =
            key.matches("ts|d")
                ? pick("INTERVAL '1' DAY", "INTERVAL '1' MONTH", "INTERVAL '3' HOUR")
                : pick("1", "2");
        yield "%s OVER (%sORDER BY x.%s%s RANGE BETWEEN %s AND %s)"
            .formatted(
                total,
                partition,
                key,
                direction(),
                pick("CURRENT ROW", distance + " PRECEDING"),
                pick("CURRENT ROW", distance + " FOLLOWING"));
      }
    };
  }

  private String where(String table) {
    return random.nextBoolean() ? "" : " WHERE " + condition(table, 1);
  }

  private String condition(String table, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return "%s(%s %s %s)"
          .formatted(
              pick("", "NOT "),
              condition(table, depth - 1),
              pick("AND", "OR"),
              condition(table, depth - 1));
    }
    String column = column();
    String name = table + "." + column;
    return switch (random.nextInt(9)) {
      case 0 -> name + pick(" IS NULL", " IS NOT NULL");
      case 1 ->
          name
              + pick(" IN (", " NOT IN (")
              + value(column)
              + ", "
              + pick(value(column), value(column), "NULL")
              + ")";
      case 2 -> value(column) + " " + operator() + " " + name;
      case 3 -> name + pick(" BETWEEN ", " NOT BETWEEN ") + value(column) + " AND " + value(column);
      case 4 ->
          table
              + ".s"
              + pick(" LIKE ", " NOT LIKE ")
              + pick("'a%'", "'_'", "'a_b'", "'%\\'", "'a'", "'%b'", "'_!'", "'ss'")
              + STANDARD_LIKE;
      case 5 ->
          "%1$s.%2$s %3$s %1$s.%4$s"
              .formatted(table, pick("k", "n", "n * 2"), operator(), pick("big", "n", "id"));
      default -> name + " " + operator() + " " + value(column);
    };
  }

  /** Mostly one that the column holds, and else one that its type does not. */
  private String value(String column) {
    String held = pick(AwkwardTables.VALUES.get(column).toArray(String[]::new));
    boolean beyond = random.nextInt(4) == 0;
    return switch (column) {
      case "ts" ->
          beyond
              ? pick("DATE '2024-03-31'", "TIMESTAMP '1800-01-01 00:00:00'")
              : "TIMESTAMP " + held;
      case "d" ->
          beyond ? pick("DATE '9999-12-31'", "TIMESTAMP '2024-03-31 00:00:01'") : "DATE " + held;
      case "k", "big", "n" ->
          beyond ? pick("1.504", "0.5", "9223372036854775808", "99999999999999999999") : held;
      default -> held;
    };
  }

  private String direction() {
    return pick("", " DESC") + pick(" NULLS LAST", " NULLS FIRST");
  }

  private String limit() {
    return pick("", " LIMIT 5", " LIMIT 3 OFFSET 2", " LIMIT 0");
  }

  private String operator() {
    return pick("=", "<>", "<", "<=", ">", ">=");
  }

  private String column() {
    return COLUMNS.get(random.nextInt(COLUMNS.size()));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @FormatMethod
  private static Query ordered(String sql, Object... parts) {
    return new Query(sql.formatted(parts), true);
  }

  @FormatMethod
  private static Query unordered(String sql, Object... parts) {
    return new Query(sql.formatted(parts), false);
  }
}
