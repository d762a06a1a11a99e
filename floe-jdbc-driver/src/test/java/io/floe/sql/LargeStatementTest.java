package io.floe.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.TestSize;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated SQL works up to the limits that the manual states, and is refused beyond them. */
class LargeStatementTest extends SceneTest {
  private static String list(int count, IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  private Client twoRows() throws Exception {
    scene.sqlite(
        "CREATE TABLE t (id INTEGER, v TEXT); INSERT INTO t VALUES (1, 'a'), (7, 'b'), (NULL, NULL)");
    return scene.connect();
  }

  @Test
  void aLongInListGoesToEverySourceAndGivesTheSameRowsLocally() throws Exception {
    String rows =
        "INSERT INTO t VALUES (1, 'a', '2024-01-01'), (2, 'A', '2024-03-01'), (NULL, NULL, NULL)";
    for (String source : List.of("pg", "maria", "lite")) {
      scene.source(source, "CREATE TABLE t (id integer, v varchar(9), d date);" + rows);
    }
    scene.clickHouse(
        "CREATE TABLE $db.t (id Nullable(Int32), v Nullable(String), d Nullable(Date)) ENGINE = Memory");
    scene.clickHouse(rows.replace(" t ", " $db.t "));
    Client floe = scene.connect();
    String odd = list(TestSize.of(1100, 10_000), i -> String.valueOf(2 * i + 1), ",");
    String others =
        " v IN ('a', %s) AND d IN (%s)"
            .formatted(
                list(30, i -> "'" + i + "'", ","),
                list(30, i -> "DATE '" + LocalDate.of(2024, 1, i + 1) + "'", ","));
    for (String source : List.of("pg", "maria", "lite", "ch")) {
      String select = "SELECT id FROM " + source + ".t WHERE ";
      assertThat(floe.plan(select + "id IN (" + odd + ")")).doesNotContain("Filter");
      assertThat(floe.rows(select + "id IN (" + odd + ") AND" + others)).containsExactly("1");
      assertThat(
              floe.rows(
                  select + "id NOT IN (" + odd + ") SETTINGS clickhouse.transform_null_in = 1"))
          .containsExactly("2");
    }
    floe.update("SET floe.pushdown = false");
    assertThat(
            floe.rows(
                "SELECT id IN (%1$s), id NOT IN (%1$s, NULL),%2$s FROM pg.t ORDER BY id"
                    .formatted(odd, others)))
        .containsExactly("true|false|true", "false|null|false", "null|null|null");
  }

  @Test
  void deepAndLongExpressionsAreComputed() throws Exception {
    Client floe = twoRows();
    int many = TestSize.of(300, 3000);
    String from = " FROM lite.t WHERE id > 0";
    assertThat(
            floe.rows(
                "SELECT "
                    + "COALESCE(NULLIF(".repeat(40)
                    + "id"
                    + ", 7), 0)".repeat(40)
                    + ", "
                    + "GREATEST(LEAST(".repeat(20)
                    + "id"
                    + ", 5), 2)".repeat(20)
                    + from))
        .containsExactly("1|2", "0|5");
    assertThat(
            floe.rows(
                "SELECT CASE "
                    + list(many, i -> "WHEN id = %s THEN 'v%1$s'".formatted(many - i), " ")
                    + " ELSE CAST(1 / (id - id) AS VARCHAR) END"
                    + from))
        .containsExactly("v1", "v7");
    String cleaned = "COALESCE(NULLIF(".repeat(8) + "%s" + ", 7), 0)".repeat(8);
    assertThat(
            floe.rows(
                "SELECT %1$s, %2$s, %3$s%4$s GROUP BY %1$s ORDER BY 1"
                    .formatted(
                        cleaned.formatted("id"),
                        cleaned.formatted("max(id)"),
                        cleaned.formatted("count(*) OVER ()"),
                        from)))
        .containsExactly("0|0|2", "1|1|2");
    String ranges =
        list(
            4 * many,
            i -> "id BETWEEN %s AND %s AND v > ''".formatted(3 * i + 2, 3 * i + 4),
            " OR ");
    assertThat(floe.rows("SELECT id FROM lite.t WHERE " + ranges)).containsExactly("7");
    assertThat(
            floe.rows(
                "SELECT id FROM lite.t WHERE " + list(many, i -> "id / 1 > " + (1 - i), " AND ")))
        .containsExactly("7");
    assertThat(
            floe.rows(
                "SELECT id FROM lite.t WHERE (id, v) IN ("
                    + list(10 * many, i -> "(" + i + ", 'a')", ",")
                    + ")"))
        .containsExactly("1");
    assertThat(
            floe.row(
                "SELECT count(*) FROM ("
                    + list(TestSize.of(20, 200), i -> "SELECT id + " + i + from, " UNION ALL ")
                    + ")"))
        .isEqualTo(TestSize.of("40", "400"));
    assertThat(floe.rows("SELECT id / 1" + from + " ORDER BY 1 LIMIT 3000000000 OFFSET 1"))
        .containsExactly("7");
    assertThat(floe.rows("SELECT id / 1" + from + " LIMIT 1 OFFSET 3000000000")).isEmpty();
  }

  @Test
  void aLongCaseGivesItsFirstMatchWhereverThatIs() throws Exception {
    Client floe = twoRows();
    int count = TestSize.of(2000, 20_000);
    String misses = list(count, i -> "WHEN id = %s THEN 'v%1$s'".formatted(i + 10), " ");
    String few = list(100, i -> "WHEN id = %s THEN %1$s.5".formatted(i + 10), " ");
    assertThat(
            floe.rows(
                """
                SELECT CASE WHEN id = 1 THEN NULL %1$s WHEN id > 0 THEN 'last' ELSE 'none' END,
                  CASE %2$s WHEN id = 7 THEN 0.5 %2$s WHEN id = 7 THEN 1.5 END,
                  CASE %3$s WHEN id = 1 THEN 1 ELSE 2 END
                FROM lite.t ORDER BY id
                """
                    .formatted(misses, few, few.replace(".5", ""))))
        .containsExactly("null|null|1", "last|0.5|2", "none|null|2");
  }

  @Test
  void largeOperandsNestedInEachOtherAreComputedOnce() throws Exception {
    Client floe = twoRows();
    String tests = list(20, i -> "id / 1 = " + (i + 10), " OR ");
    String level = "CASE WHEN " + tests + " THEN %s ELSE ";
    String texts =
        list(150, i -> level.formatted("'x'") + "lower(", "") + "v" + ") END".repeat(150);
    String decimals =
        list(150, i -> level.formatted("0.5") + "abs(", "") + "id * 1.5" + ") END".repeat(150);
    assertThat(floe.rows("SELECT " + texts + ", " + decimals + " FROM lite.t WHERE id > 0"))
        .containsExactly("a|1.5", "b|10.5");
  }

  @Test
  @Tag("long")
  void aTimeoutEndsPlanning() throws Exception {
    try (Statement statement = twoRows().connection().createStatement()) {
      statement.setQueryTimeout(1);
      Client.refusal(
          5002,
          () ->
              statement.execute(
                  "SELECT CASE "
                      + list(20_000, i -> "WHEN id / 1 = " + i + " THEN v", " ")
                      + " END FROM lite.t"));
    }
  }

  @Test
  void aWideTableIsSortedLocally() throws Exception {
    int width = TestSize.of(400, 2000);
    scene.sqlite(
        "CREATE TABLE t ("
            + list(width, i -> "c" + i + " INTEGER", ",")
            + "); INSERT INTO t (c0) VALUES (4), (2)");
    assertThat(scene.connect().rows("SELECT * FROM lite.t ORDER BY c0 / 2"))
        .containsExactly("2" + "|null".repeat(width - 1), "4" + "|null".repeat(width - 1));
  }

  @Test
  void whatIsTooLargeIsRefusedWithItsLimit() throws Exception {
    Client floe = twoRows();
    assertThat(
            floe.error(
                5004,
                "SELECT "
                    + "CASE ".repeat(30)
                    + "id"
                    + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(30)
                    + " FROM lite.t"))
        .contains("500,000 terms");
    assertThat(floe.error(5004, "SELECT " + list(5000, i -> "v", " || ") + " FROM lite.t"))
        .contains("200 operators");
  }

  @Test
  void aBatchOfSelectsWithoutFromIsPlannedOnce() throws Exception {
    scene.createEvents("id Int64, v String");
    try (PreparedStatement insert =
        scene
            .connect()
            .connection()
            .prepareStatement("INSERT INTO ch.events BY NAME SELECT upper(?) AS v, ? AS id")) {
      for (int id = 0; id < 20_000; id++) {
        insert.setString(1, "v" + id);
        insert.setInt(2, id);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(20_000).containsOnly(1);
    }
    assertThat(scene.events("countIf(v = 'V' || toString(id))")).containsExactly("20000");
  }
}
