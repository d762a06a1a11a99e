package io.floe.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The tables {@code a} and {@code b}, with the same seeded rows of awkward values in every source.
 */
public final class AwkwardTables {
  /** Each column's values, as PostgreSQL's literals. Column {@code id} counts the rows. */
  public static final Map<String, List<String>> VALUES =
      ImmutableMap.<String, List<String>>builder()
          .put("k", List.of("0", "1", "2", "3", "-1", "2147483647", "-2147483648"))
          .put(
              "big",
              List.of(
                  "0",
                  "1",
                  "2",
                  "9223372036854775807",
                  "-9223372036854775807",
                  "9007199254740993",
                  "9007199254740992"))
          .put("n", List.of("0", "1", "1.5", "2.25", "-7", "9999999999.99", "0.01"))
          .put("f", List.of("0", "0.1", "0.3", "1.5", "-1", "2", "1e300", "-1e-300"))
          .put(
              "s",
              List.of(
                  "''",
                  "' '",
                  "'a'",
                  "'a '",
                  "'A'",
                  "'ä'",
                  "'b\\'",
                  "'b\\\\'",
                  "'😀'",
                  "'😁'",
                  "'ｚ'",
                  "'a\tb'",
                  "'a\nb'",
                  "'a%'",
                  "'a_'",
                  "'it''s?'",
                  "'ß'",
                  "'ss'",
                  "'a!'"))
          .put(
              "ts",
              List.of(
                  "'2024-03-31 02:30:00.000001'",
                  "'2024-03-31 02:30:00.000002'",
                  "'2024-03-31 00:00:00'",
                  "'1969-12-31 23:59:59.999999'",
                  "'2024-01-31 12:00:00'",
                  "'2024-02-29 12:00:00'"))
          .put("d", List.of("'2024-03-31'", "'1950-01-01'", "'2024-04-01'", "'2024-02-29'"))
          .buildOrThrow();

  private AwkwardTables() {}

  public static void create(Scene scene, long seed) throws IOException {
    Random random = new Random(seed);
    for (String table : List.of("a", "b")) {
      String rows =
          IntStream.rangeClosed(1, table.equals("a") ? 40 : 25)
              .mapToObj(
                  id ->
                      VALUES.values().stream()
                          .map(
                              values ->
                                  random.nextInt(6) == 0
                                      ? "NULL"
                                      : values.get(random.nextInt(values.size())))
                          .collect(joining(", ", "(" + id + ", ", ")")))
              .collect(joining(", "));
      String script =
          "CREATE TABLE "
              + table
              + " (id integer PRIMARY KEY, k integer, big bigint, n numeric(12,2), f double precision, s varchar(20) %s, ts %s, d date);"
              + " CREATE INDEX "
              + table
              + "_s ON "
              + table
              + " (s); INSERT INTO "
              + table
              + " VALUES ";
      scene.source("generic_pg", script.formatted("", "timestamp") + rows);
      scene.source("lite", script.formatted("COLLATE NOCASE", "timestamp") + rows);
      scene.source(
          Sources.Provider.among("maria", "mysql").get(0),
          script.formatted("", "datetime(6)") + rows);
      scene.clickHouse(
          "CREATE TABLE $db."
              + table
              + " (id Int32, k Nullable(Int32), big Nullable(Int64), n Nullable(Decimal(12, 2)), f Nullable(Float64),"
              + " s LowCardinality(Nullable(String)), ts Nullable(DateTime64(6, 'UTC')), d Nullable(Date32)) ENGINE = MergeTree ORDER BY id");
      scene.clickHouse(
          "INSERT INTO $db."
              + table
              + " SETTINGS precise_float_parsing = 1 VALUES "
              + rows.replace("\\", "\\\\"));
      // PostgreSQL's own answers are standard SQL's under this collation.
      scene.postgres(
          "CREATE VIEW standard_%1$s AS SELECT id, k, big, n, f, s COLLATE \"C\" AS s, ts, d FROM %1$s"
              .formatted(table));
    }
    for (String source :
        Sources.Provider.among(
            "generic_maria",
            "generic_mysql",
            "jdbc_pg",
            "jdbc_maria",
            "jdbc_mysql",
            "jdbc_lite",
            "jdbc_generic_pg")) {
      scene.source(source, "");
    }
  }
}
