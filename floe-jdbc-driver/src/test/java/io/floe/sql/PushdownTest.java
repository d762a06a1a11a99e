package io.floe.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.floe.testing.AwkwardTables;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What goes into a source's SQL, and what must not. {@link DifferentialTest} checks the answers.
 */
class PushdownTest extends SceneTest {
  @Test
  @Tag(Sources.TAG)
  void eachSourceTakesWhatItAnswersRightly() throws Exception {
    AwkwardTables.create(scene, 1);
    Client floe = scene.connect();
    SoftAssertions softly = new SoftAssertions();
    // The sources that run all of a query but the choice of its columns, then the query. MySQL is
    // as MariaDB.
    String cases =
        """
        pg maria lite ch generic_pg generic_maria | SELECT id FROM $a WHERE k > 1 AND (n = 1.5 OR big IN (1, 2)) AND ts IS NOT NULL
        pg maria lite ch generic_pg generic_maria | SELECT count(*), count(k) FROM $a
        pg maria lite ch | SELECT id FROM $a WHERE s = 'a' OR s > 'b' OR f > 0.5
        pg maria ch      | SELECT id FROM $a WHERE s LIKE 'a%' AND ts > TIMESTAMP '2024-03-31 02:30:00.000001'
        pg maria lite ch | SELECT id, upper(s) FROM $a ORDER BY s DESC, f, id LIMIT 5
        pg maria lite ch | SELECT s, count(DISTINCT k), max(big) FROM $a GROUP BY s HAVING count(*) > 1 ORDER BY 2 LIMIT 3
        pg maria ch      | SELECT d, sum(n * k), avg(big), sum(CASE WHEN s = 'a' THEN 1 ELSE 0 END) FROM $a GROUP BY d
        pg maria lite ch | SELECT x.s, count(*) FROM $a x JOIN $b y ON x.s = y.s LEFT JOIN $b z ON z.k = x.big AND z.id > 3 GROUP BY x.s
        pg maria lite ch | SELECT x.id FROM $a x RIGHT JOIN $b y ON x.id = y.k
        pg ch            | SELECT x.id FROM $a x FULL JOIN $b y ON x.ts = y.ts
        pg maria lite ch | SELECT id FROM $a WHERE k IN (SELECT k FROM $b)
        none             | SELECT sum(f) FROM $a
        none             | SELECT id FROM $a WHERE k + 1 > 2
        none             | SELECT x.id FROM $a x JOIN $b y ON x.f = y.f
        """;

    for (String line : cases.lines().toList()) {
      List<String> parts = Splitter.on('|').trimResults().splitToList(line);
      for (String source :
          Sources.Provider.among(
              "pg",
              "maria",
              "mysql",
              "lite",
              "ch",
              "generic_pg",
              "generic_maria",
              "generic_mysql")) {
        String plan = floe.plan(parts.get(1).replace("$", source + "."));
        softly
            .assertThat(plan.lines().allMatch(step -> step.matches(" *(LogicalProject|Scan)\\(.*")))
            .as(plan)
            .isEqualTo(
                Splitter.on(' ')
                    .splitToList(parts.get(0))
                    .contains(source.replace("mysql", "maria")));
      }
    }
    softly.assertAll();
  }

  @Test
  void whatIsLeftRunsAboveWhatIsPushed() throws Exception {
    AwkwardTables.create(scene, 1);
    Client floe = scene.connect();

    assertThat(floe.plan("SELECT id FROM pg.a WHERE upper(s) = 'A' AND id > 1 LIMIT 5"))
        .contains("Filter", "WHERE t.\"id\" > 1")
        .doesNotContain("LIMIT");
    assertThat(floe.plan("SELECT x.id FROM pg.a x JOIN pg.b y ON x.k = y.k AND upper(x.s) > y.s"))
        .contains("Filter", " JOIN ")
        .doesNotContain("Join");
    assertThat(floe.plan("SELECT x.id FROM pg.a x JOIN ch.b y ON x.k = y.k WHERE y.n > 1"))
        .contains("KeyedJoin", "`n` > ")
        .doesNotContain("`ts`");
    // An unknown collation may find more rows than the equal ones.
    assertThat(floe.plan("SELECT id FROM generic_maria.a WHERE s = 'a'"))
        .contains("Filter", "`s` = 'a'");
    assertThat(floe.plan("SELECT id FROM generic_maria.a WHERE s <> 'a' AND s = 'b\\'"))
        .doesNotContain("WHERE");
    assertThat(
            floe.plan(
                "SELECT s, count(*) FROM pg.a WHERE k = 1 GROUP BY s ORDER BY s LIMIT 5 SETTINGS floe.pushdown = false"))
        .contains("SELECT t.\"k\"::int4, t.\"s\" FROM")
        .doesNotContain("WHERE", "GROUP", "ORDER", "LIMIT");
  }

  @Test
  void aJoinOfManyTablesStaysWithinEachParsersDepth() throws Exception {
    AwkwardTables.create(scene, 1);
    Client floe = scene.connect();
    String joins =
        IntStream.range(1, 25)
            .mapToObj(table -> " JOIN $a t%s ON t%1$s.id = t%s.id".formatted(table, table - 1))
            .collect(joining());

    for (String source : List.of("pg", "maria", "lite", "ch")) {
      assertThat(
              floe.row(
                  ("SELECT count(*), max(t24.id) FROM $a t0" + joins).replace("$", source + ".")))
          .isEqualTo("40|40");
    }
  }

  @Test
  void nanAndNegativeZeroAreOrderedAlikeEverywhere() throws Exception {
    scene.postgres(
        "CREATE TABLE t (id int, f float8); INSERT INTO t VALUES (1, 'NaN'), (2, 0), (3, '-0'), (4, 'Infinity'), (5, NULL), (6, -1)");
    scene.clickHouse(
        "CREATE TABLE $db.t (id Int32, f Nullable(Float64)) ENGINE = MergeTree ORDER BY id");
    Client floe = scene.connect();
    floe.update("INSERT INTO ch.t SELECT * FROM pg.t");

    for (String source : List.of("pg", "ch")) {
      for (boolean pushdown : List.of(true, false)) {
        floe.update("SET floe.pushdown = " + pushdown);
        assertThat(floe.rows("SELECT id FROM " + source + ".t ORDER BY f, id"))
            .containsExactly("6", "2", "3", "4", "1", "5");
        assertThat(floe.rows("SELECT id FROM " + source + ".t ORDER BY f DESC, id"))
            .containsExactly("1", "4", "2", "3", "6", "5");
        assertThat(floe.rows("SELECT id FROM " + source + ".t WHERE f > 0 ORDER BY id"))
            .containsExactly("1", "4");
        assertThat(
                floe.rows("SELECT id FROM " + source + ".t WHERE f <> 0 AND NOT f < 0 ORDER BY id"))
            .containsExactly("1", "4");
        assertThat(floe.row("SELECT count(DISTINCT f) FROM " + source + ".t")).isEqualTo("4");
        assertThat(floe.row("SELECT count(*) FROM pg.t a JOIN " + source + ".t b ON a.f = b.f"))
            .isEqualTo("7");
      }
    }
  }

  @Test
  void aClickHouseColumnMayBeNamedLikeAnAlias() throws Exception {
    scene.createEvents("id Int32, t Tuple(id Int32), t1_0 Int32, `a.b` Int32");
    scene.clickHouse("INSERT INTO $db.events VALUES (1, tuple(2), 3, 4)");

    assertThat(
            scene
                .connect()
                .row(
                    "SELECT id, max(t1_0), min(\"a.b\") FROM ch.events WHERE t1_0 = 3 GROUP BY id"))
        .isEqualTo("1|3|4");
  }

  @Test
  void aLiteralBeyondAClickHouseDecimalIsStillCompared() throws Exception {
    scene.createEvents("d Decimal(9, 0), u UInt64");
    scene.clickHouse("INSERT INTO $db.events VALUES (5, 18446744073709551615)");
    Client floe = scene.connect();

    assertThat(
            floe.row(
                "SELECT d FROM ch.events WHERE d < 3000000000 AND d = 5 AND u > 7 AND u = 18446744073709551615 AND u > -1"))
        .isEqualTo("5");
  }

  @Test
  void aCountReadsNoColumn() throws Exception {
    scene.postgres("CREATE TABLE t AS SELECT date 'infinity' AS due, 1 AS id");
    Client floe = scene.connect();

    assertThat(floe.row("SELECT count(*) FROM pg.t SETTINGS floe.pushdown = false")).isEqualTo("1");
    assertThat(floe.plan("SELECT count(*) FROM pg.t SETTINGS floe.pushdown = false"))
        .doesNotContain("due");
  }
}
