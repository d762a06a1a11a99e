package io.floe.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** A source groups by day or month, and the answer is the one that the driver would give. */
class CalendarGroupingTest extends SceneTest {
  private static final List<String> KEYS =
      List.of(
          "CAST(ts AS DATE)",
          "date_trunc('day', ts)",
          "date_trunc('month', ts)",
          "CAST(date_trunc('month', ts) AS DATE)",
          "FLOOR(ts TO QUARTER), k",
          "EXTRACT(YEAR FROM ts), MONTH(ts)",
          "EXTRACT(DAY FROM d)",
          "date_trunc('month', d)",
          "to_char(ts, 'YYYY-MM')");

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "ch"})
  void eachSpellingIsGroupedInTheSource(String source) throws Exception {
    String rows =
        "(1, '2024-03-31 23:30:00.5', '2024-03-31'), (1, '2024-03-31 00:00:00', '2024-03-01'), (2, '2024-04-01 00:30:00', '2023-03-31'), (3, NULL, NULL), (2, '1969-12-31 23:59:59.999999', '1969-12-31'), (4, '2023-03-31 12:00:00', '2024-04-01'), (5, '2024-03-01 00:00:00', '2299-12-31')";
    String zoned = "";
    if (source.equals("ch")) {
      scene.clickHouse(
          "CREATE TABLE $db.t (k Int32, ts Nullable(DateTime64(6, 'Asia/Tokyo')), d Nullable(Date32)) ENGINE = MergeTree ORDER BY k");
      scene.clickHouse("INSERT INTO $db.t VALUES " + rows);
    } else {
      scene.source(
          source,
          "CREATE TABLE t (k integer, ts %s(6), d date); INSERT INTO t VALUES %s"
              .formatted(source.equals("pg") ? "timestamp" : "datetime", rows));
      zoned = "  berlin: { " + scene.block(source, "time_zone: Europe/Berlin") + " }\n";
    }
    Client floe = scene.connect(zoned);
    for (String connection : zoned.isEmpty() ? List.of(source) : List.of(source, "berlin")) {
      for (String key : KEYS) {
        String query =
            "SELECT %s, count(*), count(DISTINCT k), sum(k), max(ts) FROM %s.t GROUP BY %1$s"
                .formatted(key, connection);
        assertThat(floe.plan(query)).contains("GROUP BY").doesNotContain("Aggregate");
        assertThat(floe.rows(query))
            .as(query)
            .containsExactlyInAnyOrderElementsOf(
                floe.rows(query + " SETTINGS floe.pushdown = false"));
      }
    }
    assertThat(
            floe.rows(
                "SELECT EXTRACT(YEAR FROM d), count(*) FROM "
                    + source
                    + ".t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 2"))
        .containsExactly("2024|3", "1969|1");
  }

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql"})
  void aValueOutsideTheCalendarJoinsNoOtherGroup(String source) throws Exception {
    String odd = source.equals("pg") ? "infinity" : "0000-00-00";
    scene.source(
        source,
        "CREATE TABLE t (ts %s); INSERT INTO t VALUES ('%s'), ('%2$s'), (NULL), ('2024-01-01')"
            .formatted(source.equals("pg") ? "timestamptz" : "datetime", odd));
    Client floe = scene.connect();
    assertThat(
            floe.rows(
                "SELECT CAST(CAST(ts AS DATE) AS VARCHAR), count(*) FROM "
                    + source
                    + ".t GROUP BY 1"))
        .containsExactlyInAnyOrder(odd + "|2", "null|1", "2024-01-01|1");
    floe.refuses(2007, "SELECT MONTH(ts), count(*) FROM " + source + ".t GROUP BY 1");
  }

  @Test
  void clickHousesFarDatesStayApart() throws Exception {
    scene.clickHouse("CREATE TABLE $db.t (ts DateTime64(0, 'UTC')) ENGINE = MergeTree ORDER BY ts");
    scene.clickHouse(
        "INSERT INTO $db.t VALUES ('0001-01-01 00:00:00'), ('1800-01-01 00:00:00'), ('5000-12-31 00:00:00'), ('9999-12-31 00:00:00')");
    assertThat(scene.connect().rows("SELECT CAST(ts AS DATE) FROM ch.t GROUP BY 1 ORDER BY 1"))
        .containsExactly("0001-01-01", "1800-01-01", "5000-12-31", "9999-12-31");
  }
}
