package io.floe.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The spellings of other dialects mean what they mean there, or are refused by name. */
class EverydaySqlTest extends SceneTest {
  private Client floe;

  private void answers(String sql, String... rows) throws SQLException {
    assertThat(floe.rows(sql)).as(sql).containsExactly(rows);
  }

  @Test
  void finalIsClickHousesAndElsewhereAnAlias() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.t (id Int32, version Int32) ENGINE = ReplacingMergeTree(version) ORDER BY id");
    scene.clickHouse("SYSTEM STOP MERGES $db.t");
    scene.clickHouse("INSERT INTO $db.t VALUES (1, 1)");
    scene.clickHouse("INSERT INTO $db.t VALUES (1, 2)");
    scene.sqlite("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)");
    floe = scene.connect();
    answers("SELECT * FROM ch.t FINAL", "1|2");
    answers(
        "SELECT a.version, t.version FROM ch.t AS a final JOIN ch.t FINAL ON a.id = t.id, lite.t final WHERE final.id = 1",
        "2|2");
    answers(
        "SELECT count(), max(x.id) final FROM ch.t x FINAL WHERE version IN (SELECT version FROM ch.t FINAL)",
        "1|1");
    answers("SELECT final.version FROM ch.t AS final ORDER BY 1", "1", "2");
    answers("SELECT semi.id, 2 AS isnull FROM lite.t semi JOIN lite.t sample ON true", "1|2");
    Map.of(
            "ch.t SAMPLE 0.1",
            "SAMPLE",
            "ch.t FINAL PREWHERE id = 1",
            "PREWHERE",
            "ch.t SEMI JOIN lite.t ON true",
            "SEMI",
            "ch.t anti LEFT JOIN lite.t ON true",
            "ANTI",
            "ch.t GLOBAL JOIN lite.t ON true",
            "GLOBAL",
            "ch.t FORMAT JSON",
            "FORMAT",
            "lite.t x FINAL",
            "FINAL",
            "(SELECT id ISNULL FROM ch.t)",
            "ISNULL",
            "ch.t WHERE '1' = ANY(id)",
            "native_query")
        .forEach(
            (from, word) -> assertThat(floe.error(2005, "SELECT * FROM " + from)).contains(word));
    floe.refuses(2001, "SELECT 1.5k");
  }

  @Test
  void datesAliasesAndNamesAreWrittenAsInOtherDialects() throws Exception {
    scene.postgres(
        "CREATE TABLE t AS SELECT 1 AS id, date '2024-05-05' AS d, timestamp '2024-05-05 10:11:12.123456' AS ts, 'x' AS \"a\n\\`b\"");
    floe = scene.connect();
    answers(
        "SELECT date_trunc('week', ts), date_trunc('QUARTER', d), date_trunc('second', ts), date_trunc('hour', d) FROM pg.t",
        "2024-04-29 00:00:00|2024-04-01|2024-05-05 10:11:12|2024-05-05");
    answers(
        "SELECT d + 1, id + d, d - id, d - DATE '2024-01-01', ts + INTERVAL '1 day 2 hours', d - INTERVAL '2 Weeks', d + INTERVAL '1 year 2 months' FROM pg.t",
        "2024-05-06|2024-05-06|2024-05-04|125|2024-05-06 12:11:12.123456|2024-04-21|2025-07-05");
    answers(
        "SELECT d + 1 AS due, count() n, ifnull(max(id), 0) FROM pg.t GROUP BY due HAVING n > 0 FETCH FIRST ROW ONLY",
        "2024-05-06|1|1");
    answers("SELECT id / 2 AS id FROM (VALUES (2), (3)) t (id) GROUP BY id", "1", "1");
    answers(
        "SELECT `id`, '`', \"a\n\\`b\", `a\n\\``b` FROM `pg`.t WHERE id = ANY(ARRAY[1, 2]) -- `",
        "1|`|x|x");
    answers("SHOW TABLES FROM pg", "pg|t|TABLE");
    assertThat(floe.rows("show tables")).contains("floe|runs|TABLE", "pg|t|TABLE");
    assertThat(floe.rows("DESCRIBE pg.t"))
        .startsWith("id|INTEGER|YES", "d|DATE|YES", "ts|TIMESTAMP(6)|YES");
    assertThat(floe.error(2002, "SELECT toStartOfMonth(d) FROM pg.t")).contains("date_trunc");
    assertThat(floe.error(2002, "SELECT nosuch(d) FROM pg.t")).contains("native_query");
    floe.refuses(2005, "SELECT d + INTERVAL '1 month 1 day' FROM pg.t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "generic_pg", "maria"})
  void theBlanksOfACharDoNotCountInAComparison(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t (id integer, c char(5), v varchar(5)); INSERT INTO t VALUES (1, 'AB', 'AB'), (2, 'C', 'C '), (3, NULL, 'C')");
    floe = scene.connect();
    String from = " FROM " + source + ".t";
    answers(
        "SELECT id"
            + from
            + " WHERE c = 'AB' AND c = 'AB ' AND c <= 'AB' AND upper(c) = 'AB' AND COALESCE(c, 'x') = 'AB'",
        "1");
    answers(
        "SELECT id" + from + " WHERE c = v AND c IN (SELECT v" + from + ") ORDER BY id", "1", "2");
    answers(
        "SELECT id, c || '.'" + from + " WHERE v = 'C ' AND NULLIF(c, 'C') IS NULL",
        source.equals("maria") ? "2|C." : "2|C    .");
  }

  @Test
  void anOperatorMayHoldAQuestionMark() throws Exception {
    scene.postgres(
        "CREATE TABLE t AS SELECT 1 AS id, jsonb '{\"gift\": 1, \"a?\": 2}' AS doc UNION ALL SELECT 2, '{}'");
    floe = scene.connect();
    String own =
        "SELECT id, $a$?$a$ q, E'\\'?' r FROM t -- it's ?\n WHERE doc ? 'gift' AND doc?|array['a?'] AND doc @? '$.gift'";
    answers(
        "SELECT * FROM TABLE(floe.native_query('pg', '" + own.replace("'", "''") + "'))", "1|?|'?");
  }
}
