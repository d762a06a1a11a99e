package io.floe.type;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A value that its type cannot express can be mended in SQL, and otherwise costs only its own row.
 */
@Tag("values")
class InvalidValuesTest extends SceneTest {
  private static final String REJECTS =
      "SELECT JSON_VALUE(row_data, '$.id') FROM floe.rejected WHERE errors LIKE '%cast_error%' ORDER BY 1";

  @Test
  void infinityIsOrderedAndCastsToItsText() throws Exception {
    scene.postgres(
        "CREATE TABLE t (id int, d date, ts timestamp, n numeric); INSERT INTO t VALUES (1, '2024-05-05', '2024-05-05', 1.5), (2, 'infinity', 'infinity', 'Infinity'), (3, '-infinity', '-infinity', 'NaN')");
    Client floe = scene.connect();
    floe.update("SET floe.pushdown = false");
    assertThat(
            floe.rows(
                "SELECT CAST(ts AS VARCHAR), CAST(n AS VARCHAR), d > DATE '9999-12-31', n > 5, d = 'infinity', d = ts FROM pg.t ORDER BY d"))
        .containsExactly(
            "-infinity|NaN|false|true|false|true",
            "2024-05-05 00:00:00|1.5|false|false|false|true",
            "infinity|Infinity|true|true|true|true");
    assertThat(
            floe.rows(
                "SELECT LEAST(d, DATE '2100-01-01'), NULLIF(ts, 'infinity') FROM pg.t WHERE id = 2"))
        .containsExactly("2100-01-01|null");
    assertThat(floe.row("SELECT CAST(max(d) AS VARCHAR), CAST(min(ts) AS VARCHAR) FROM pg.t"))
        .isEqualTo("infinity|-infinity");
    floe.refuses(2007, "SELECT sum(n) FROM pg.t");
    floe.refuses(2007, "SELECT d + 1 FROM pg.t");
  }

  @Test
  void aFailingExpressionCostsItsRowAndSpoilsNoOtherColumn() throws Exception {
    scene.source(
        "maria",
        "CREATE TABLE t (id int, d date); INSERT INTO t VALUES (1, '2024-05-05'), (2, '0000-00-00'), (3, '2024-00-15')");
    scene.sqlite(
        "CREATE TABLE t (id INTEGER, v INTEGER); INSERT INTO t VALUES (1, 5), (2, 'n/a'), (3, 'none')");
    scene.createEvents("id Int32, a Nullable(String), b Nullable(String)");
    Client floe = scene.connect();
    floe.update(
        "INSERT INTO ch.events SELECT id, EXTRACT(YEAR FROM d), NULLIF(CAST(d AS VARCHAR), '0000-00-00') FROM maria.t SETTINGS floe.severity = 'warn'");
    floe.update("SET floe.severity = 'reject'");
    floe.update(
        "INSERT INTO ch.events SELECT id + 10, CASE WHEN CAST(v AS VARCHAR) = 'n/a' THEN -1 ELSE v END, v IS NULL FROM lite.t");
    floe.update(
        "INSERT INTO ch.events SELECT m.id + 20, d, d + 1 FROM maria.t m JOIN lite.t l ON m.id = l.id WHERE m.id < 3");
    // Whether it passes the filter is not known, so it is kept out even under warn.
    floe.update(
        "INSERT INTO ch.events SELECT id + 30, v, NULL FROM lite.t WHERE v / 1 > 0 AND CAST(v AS VARCHAR) <> 'n/a' SETTINGS floe.severity = 'warn'");
    assertThat(scene.events("*"))
        .containsExactly(
            "1|2024|2024-05-05",
            "2|\\N|\\N",
            "3|\\N|2024-00-15",
            "11|5|false",
            "12|-1|false",
            "21|2024-05-05|2024-05-06",
            "31|5|\\N");
    assertThat(floe.rows(REJECTS)).containsExactly("13", "22", "33");
    assertThat(floe.rows("SELECT NULLIF(CAST(v AS VARCHAR), 'n/a') AS w FROM lite.t ORDER BY w"))
        .containsExactly("5", "none", "null");
  }

  @ParameterizedTest
  @CsvSource({
    "pg, WIN1252, e9, C3A9, 81",
    "jdbc_pg, EUC_JP, a4a2, E38182, f5a1",
    "pg, SQL_ASCII, c3a9, C3A9, e9"
  })
  void aByteWithNoUtf8CostsAtMostItsRow(
      String source, String encoding, String good, String utf8, String bad) throws Exception {
    scene.source(source, "SELECT 1");
    Client floe =
        scene.connectInEncoding(
            encoding,
            "CREATE TABLE t AS SELECT id, v, v::char(1) AS c FROM (SELECT id, convert_from(decode(h, 'hex'), '%s') AS v FROM (VALUES (1, '%s'), (2, '%s'), (3, NULL)) r (id, h)) q"
                .formatted(encoding, good, bad));
    scene.createEvents("id Int32, v Nullable(String), c Nullable(String)");
    floe.update(
        "INSERT INTO ch.events SELECT * FROM " + source + ".t SETTINGS floe.severity = 'reject'");
    // A database with no encoding has bytes, not characters.
    boolean keepsBytes = encoding.equals("SQL_ASCII");
    assertThat(scene.events("id, hex(v)"))
        .isEqualTo(
            keepsBytes ? List.of("1|" + utf8, "2|E9", "3|\\N") : List.of("1|" + utf8, "3|\\N"));
    assertThat(
            floe.rows(
                "SELECT row_index FROM floe.rejected WHERE errors LIKE '%UTF-8%' AND row_data LIKE '%"
                    + bad
                    + "%'"))
        .isEqualTo(keepsBytes ? List.of() : List.of("1"));
  }

  @ParameterizedTest
  @Sources({"maria", "mysql", "jdbc_maria", "jdbc_mysql"})
  void aCharacterWithNoUnicodeNeverBecomesAQuestionMark(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t (id int, v varchar(9) CHARACTER SET cp1251); INSERT INTO t VALUES (1, _cp1251 X'C03F'), (2, _cp1251 X'C098'), (3, NULL), (4, '')");
    scene.createEvents("id Int32, v Nullable(String)");
    Client floe = scene.connect();
    floe.update(
        "INSERT INTO ch.events SELECT * FROM " + source + ".t SETTINGS floe.severity = 'reject'");
    assertThat(scene.events("*")).containsExactly("1|А?", "3|\\N", "4|");
    assertThat(floe.rows(REJECTS)).containsExactly("2");
  }

  @Test
  void aTimeThatItsZoneSkipsCastsToItsText() throws Exception {
    scene.sqlite(
        "CREATE TABLE t (ts DATETIME); INSERT INTO t VALUES ('2024-03-31 02:30:00'), ('2024-03-31 03:30:00'), ('0000-00-00 00:00:00')");
    Client floe =
        scene.connect(
            "", yaml -> yaml.replace("shop.sqlite\"", "shop.sqlite\", time_zone: Europe/Paris"));
    assertThat(floe.rows("SELECT CAST(ts AS VARCHAR) FROM lite.t"))
        .containsExactly("2024-03-31 02:30:00", "2024-03-31 03:30:00", "0000-00-00 00:00:00");
  }

  @Test
  void aCastErrorSaysWhatDidNotFit() throws Exception {
    scene.createEvents(
        "a Decimal(4, 2), b Int8, c Int8, d Date, e Date, f FixedString(2), g Enum8('x' = 1), h UUID, i Array(Int8), j LowCardinality(Nullable(String))");
    Client floe = scene.connect();
    floe.refuses(
        4001,
        "INSERT INTO ch.events VALUES (0.995, 300, 'zq', '1900-01-01', '2024-01-01 10:00:00', 'abc', 'y', 'zq', '[300]', '')");
    assertThat(
            new ObjectMapper()
                .readTree(floe.row("SELECT errors FROM floe.rejected"))
                .findValuesAsText("reason"))
        .containsExactly(
            "more than 2 decimal places for Decimal(4, 2)",
            "out of range for Int8",
            "not a finite number for Int8",
            "out of range for Date",
            "a time of day or an offset for Date",
            "more than 2 bytes for FixedString(2)",
            "not a label of Enum8('x' = 1)",
            "not a valid UUID",
            "a shape or an element that does not fit Array(Int8)");
  }
}
