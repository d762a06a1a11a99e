package io.floe.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.TestSize;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers are standard SQL's, the same from every source and with pushdown on or off. */
class QueryTest extends SceneTest {
  private static final String ROWS =
      """
      (1, 'a', 1.5, 9223372036854775807, '2024-03-31 02:30:00.000001', '2024-03-31', 0.1, true),
      (2, 'a ', 2.25, 9223372036854775807, '2024-03-31 02:30:00.000002', '1950-01-01', 1.5, false),
      (3, '😀', NULL, -1, '1969-12-31 23:59:59.999999', NULL, -1, NULL),
      (4, 'ｚ', -7, 0, NULL, '2024-04-01', NULL, true),
      (5, NULL, 0, NULL, '2024-03-31 00:00:00', NULL, NULL, NULL),
      (6, 'A', 1.5, 9007199254740993, NULL, NULL, 0.3, false)
      """;
  private static final List<String> SOURCES = List.of("pg", "lite", "ch");

  private Client awkwardTables() throws Exception {
    String table =
        "CREATE TABLE t (id integer, s text %s, n numeric(12,2), big bigint, ts timestamp, d date, f double precision, ok boolean); INSERT INTO t VALUES ";
    scene.postgres(table.formatted("") + ROWS);
    scene.sqlite(table.formatted("COLLATE NOCASE") + ROWS);
    scene.clickHouse(
        """
        CREATE TABLE $db.t (id Int32, s LowCardinality(Nullable(String)), n Nullable(Decimal(12, 2)), big Nullable(Int64),
          ts Nullable(DateTime64(6, 'UTC')), d Nullable(Date32), f Nullable(Float64), ok Nullable(Bool)) ENGINE = MergeTree ORDER BY id
        """);
    scene.clickHouse("INSERT INTO $db.t VALUES " + ROWS);
    return scene.connect();
  }

  @Test
  void everySourceGivesTheStandardAnswer() throws Exception {
    Client floe = awkwardTables();
    SoftAssertions softly = new SoftAssertions();
    List<String> lines =
        Resources.readLines(Resources.getResource("answers.txt"), UTF_8).stream()
            .filter(line -> line.matches("[^#].*"))
            .toList();
    int queries = 0;
    for (List<String> pair : Lists.partition(lines, 2)) {
      // With pushdown off the sources differ only in how they are read, so in a sample they take
      // turns.
      String turn = SOURCES.get(queries++ % SOURCES.size());
      for (String source : SOURCES) {
        for (boolean pushdown :
            TestSize.of(source.equals(turn), true) ? List.of(true, false) : List.of(true)) {
          floe.update("SET floe.pushdown = " + pushdown);
          String sql = pair.get(0).replace("$t", source + ".t");
          softly
              .assertThat("[" + String.join("; ", answer(floe, sql)) + "]")
              .as("%s, pushdown %s", sql, pushdown)
              .isEqualTo(pair.get(1).strip());
        }
      }
    }
    softly.assertAll();
  }

  /** So that one failure does not hide the others. */
  private static List<String> answer(Client floe, String sql) {
    try {
      return floe.rows(sql);
    } catch (SQLException e) {
      return List.of(e.getMessage(), Throwables.getRootCause(e).toString());
    }
  }

  @Test
  void randomFiltersKeepTheSameRowsWhereverTheyRun() throws Exception {
    Client floe = awkwardTables();
    Random random = new Random(20);
    for (int i = 0; i < 40; i++) {
      String query = "SELECT id FROM %s.t WHERE " + condition(random, 2) + " ORDER BY id";
      floe.update("SET floe.pushdown = false");
      List<String> local = floe.rows(query.formatted("pg"));
      floe.update("RESET floe.pushdown");
      for (String source : SOURCES) {
        assertThat(floe.rows(query.formatted(source))).as(query, source).isEqualTo(local);
      }
    }
  }

  private static String condition(Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return "%s(%s %s %s)"
          .formatted(
              pick(random, "", "NOT "),
              condition(random, depth - 1),
              pick(random, "AND", "OR"),
              condition(random, depth - 1));
    }
    List<String> column =
        Splitter.on(';')
            .splitToList(
                pick(
                    random,
                    "id;2;2.5;-1;'3';3000000000;2e0",
                    "s;'a';'a ';'A';'😀';'ｚ';'';'b\\'",
                    "n;1.5;1.504;0;-7;'2.25';99999999999999999999;1.5e0",
                    "big;9223372036854775807;9223372036854775808;9007199254740992;0.5;-1",
                    "ts;TIMESTAMP '2024-03-31 02:30:00.000001';'2024-03-31 02:30:00.0000015';DATE '2024-03-31';'1800-01-01'",
                    "d;DATE '2024-03-31';'1950-01-01';DATE '9999-12-31';TIMESTAMP '2024-03-31 00:00:01'",
                    "f;0.1;0.3;1.5e0;-1",
                    "ok;TRUE;FALSE"));
    Supplier<String> value = () -> column.get(1 + random.nextInt(column.size() - 1));
    return switch (random.nextInt(6)) {
      case 0 -> column.get(0) + pick(random, " IS NULL", " IS NOT NULL");
      case 1 ->
          column.get(0)
              + pick(random, " IN (", " NOT IN (")
              + value.get()
              + ", "
              + pick(random, value.get(), "NULL")
              + ")";
      case 2 -> value.get() + pick(random, " < ", " >= ") + column.get(0);
      default ->
          column.get(0) + pick(random, " = ", " <> ", " < ", " <= ", " > ", " >= ") + value.get();
    };
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      2008 | out of range    | SELECT big + 1 FROM pg.t
      2008 | out of range    | SELECT CAST(big AS INTEGER) FROM pg.t
      2008 | out of range    | SELECT abs(-big - 1) FROM pg.t
      2008 | by zero         | SELECT id / (id - 3) FROM pg.t
      2008 | could not use   | SELECT CAST(CAST('NaN' AS DOUBLE) AS INTEGER)
      2008 | millisecond     | SELECT TIMESTAMPDIFF(SECOND, ts, ts) FROM pg.t
      2005 | millisecond     | SELECT ts + INTERVAL '0.000001' SECOND FROM pg.t
      2005 | DISTINCT        | SELECT count(DISTINCT id) OVER () FROM pg.t
          2008 | out of range    | SELECT CAST(1e300 * id AS REAL) FROM pg.t
      2005 | EXISTS          | SELECT id FROM pg.t WHERE (id, big) IN (SELECT id, big FROM pg.t) OR id < 4
          2005 | TIMESTAMP       | SELECT CAST(ts AS DATE) + INTERVAL '12' HOUR FROM pg.t
          2005 | same types      | WITH RECURSIVE r (n) AS (SELECT 0 UNION ALL SELECT n + 0.5 FROM r WHERE n < 2) SELECT * FROM r
          2008 | than one row    | SELECT (SELECT v FROM (VALUES (3, 1), (3, 2)) u (k, v) WHERE k = id) FROM pg.t
          2002 | nope            | SELECT nope FROM pg.t
      2003 | Did you mean t? | SELECT * FROM pg.tt
      2003 | Did you mean pg | SELECT * FROM pgg.t
      2003 | pg, lite, ch    | SELECT * FROM t
      2001 | line 1          | SELECT id FROM FROM pg.t
      """)
  void aWrongAnswerIsNeverGivenInPlaceOfAnError(int code, String cause, String sql)
      throws Exception {
    scene.postgres(
        "CREATE TABLE t AS SELECT 3 AS id, 9223372036854775807 AS big, timestamp '2024-01-01 00:00:00.000001' AS ts");

    assertThat(scene.connect().error(code, sql)).contains(cause).doesNotContain("922337");
  }

  @Test
  void nanAndInfinitySurviveAggregates() throws Exception {
    scene.postgres(
        "CREATE TABLE t (k int, f float8, r real); INSERT INTO t VALUES (1, 'NaN', 0.1), (1, 1, 0.2), (2, 'Infinity', '-Infinity')");

    assertThat(
            scene
                .connect()
                .rows(
                    "SELECT k, min(f), max(f), sum(f), count(DISTINCT f), max(r) FROM pg.t GROUP BY k ORDER BY k"))
        .containsExactly("1|1.0|NaN|NaN|2|0.2", "2|Infinity|Infinity|Infinity|1|-Infinity");
  }

  @Test
  void monthsAndRecursionFollowTheConnectionsZone() throws Exception {
    scene.postgres("CREATE TABLE t AS SELECT timestamp '2024-03-01 00:30:00.000001' AS ts");
    Client floe =
        scene.connect(
            "", config -> config.replace("schema: ", "time_zone: Europe/Paris, schema: "));

    assertThat(
            floe.row(
                "SELECT ts + INTERVAL '1' MONTH, CAST(TIMESTAMPADD(MONTH, 1, ts) AS DATE) FROM pg.t"))
        .isEqualTo("2024-03-31 22:30:00.000001|2024-04-01");
    assertThat(
            floe.rows(
                "WITH RECURSIVE r (n, x, y) AS (SELECT 1, ts, CAST(ts AS DATE) FROM pg.t UNION ALL SELECT n + 1, x, CAST(x AS DATE) FROM r WHERE n < 2) SELECT y FROM r"))
        .containsExactly("2024-03-01", "2024-03-01");
  }

  @Test
  void namesIgnoreCaseUnlessThatIsAmbiguous() throws Exception {
    scene.postgres(
        """
        CREATE VIEW "Pair" AS SELECT 1 AS a, 2 AS "A"; CREATE VIEW pair AS SELECT 3 AS a;
        CREATE VIEW "Log" AS SELECT 1 AS date, 2 AS time, 3 AS timestamp, 4 AS user, 5 AS value, 6 AS year, 7 AS "Settings"
        """);
    Client floe = scene.connect();

    assertThat(floe.row("SELECT \"A\", a, p.* FROM pg.Pair p")).isEqualTo("2|1|1|2");
    assertThat(floe.row("SELECT x.a, y.a FROM pg.Pair x, pg.pair y")).isEqualTo("1|3");
    assertThat(floe.error(2002, "SELECT * FROM pg.PAIR")).contains("Pair", "pair");
    assertThat(
            floe.row(
                "SELECT date, TIME, l.timestamp, user, value, year, CAST('2024-01-01' AS date) AS date FROM PG.log l WHERE settings = 7"))
        .isEqualTo("1|2|3|4|5|6|2024-01-01");
    assertThat(
            floe.row(
                "/* first */ SELECT count(*) FROM pg." + scene.name + ".LOG a, PG.log b; -- last"))
        .isEqualTo("1");
  }

  @Test
  void aLimitReadsLittleMoreThanItsRows() throws Exception {
    scene.postgres("CREATE VIEW endless AS SELECT generate_series(1, 9000000000) AS id");
    scene.sqlite(
        "CREATE VIEW endless AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n");
    scene.clickHouse("CREATE VIEW $db.endless AS SELECT number + 1 AS id FROM system.numbers");
    Client floe = scene.connect();

    for (String source : SOURCES) {
      assertThat(floe.rows("SELECT * FROM " + source + ".endless LIMIT 2 OFFSET 3"))
          .containsExactly("4", "5");
      assertThat(
              floe.rows(
                  "SELECT * FROM "
                      + source
                      + ".endless WHERE mod(CAST(id AS BIGINT), 2) = 0 LIMIT 2"))
          .containsExactly("2", "4");
    }
  }

  @Test
  void aLongInListWorks() throws Exception {
    Client floe = awkwardTables();

    for (int length : List.of(199, 5000)) {
      String list = IntStream.range(5, 5 + length).mapToObj(String::valueOf).collect(joining(", "));
      for (String query : List.of("lite.t WHERE id", "ch.t WHERE id", "pg.t WHERE id + 0")) {
        assertThat(floe.rows("SELECT id FROM " + query + " IN (" + list + ") ORDER BY id"))
            .containsExactly("5", "6");
      }
    }
  }
}
