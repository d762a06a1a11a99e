package io.floe.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection's {@code time_zone} gives the same values under every plan. */
@Tag("values")
class TimeZoneTest extends SceneTest {
  private Client inBerlin(String source, String rows, String target) throws Exception {
    scene.source(
        source,
        "CREATE TABLE orders (id int, ts timestamp, written text, d date); INSERT INTO orders VALUES "
            + rows);
    scene.createEvents("id Int64, v Nullable(" + target + ")");
    return scene.connect(
        Scene.entity("", "policy: { severity: reject }"),
        config ->
            config.replace("{ connection_string", "{ time_zone: europe/berlin, connection_string"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      pg   | ts                                             | DateTime('UTC') | 2023-12-31 23:00:00
      lite | ts                                             | DateTime('UTC') | 2023-12-31 23:00:00
      pg   | trim(written)                                  | DateTime('UTC') | 2024-07-01 10:00:00
      lite | CAST(written AS TIMESTAMP)                     | DateTime('UTC') | 2024-07-01 10:00:00
      pg   | CASE WHEN ts IS NOT NULL THEN written END      | DateTime('UTC') | 2024-07-01 10:00:00
      pg   | concat(written, 'Z')                           | DateTime('UTC') | 2024-07-01 12:00:00
      pg   | d                                              | DateTime('UTC') | 2023-12-31 23:00:00
      pg   | CAST(d AS TIMESTAMP)                           | DateTime('UTC') | 2023-12-31 23:00:00
      lite | COALESCE(d, ts)                                | DateTime('UTC') | 2023-12-31 23:00:00
      pg   | CAST(ts AS VARCHAR)                            | DateTime('UTC') | 2023-12-31 23:00:00
      pg   | FLOOR(ts + INTERVAL '5' HOUR TO DAY)           | DateTime('UTC') | 2023-12-31 23:00:00
      pg   | ts                                             | Date            | 2024-01-01
      lite | CAST(ts AS DATE)                               | Date            | 2024-01-01
      pg   | ts                                             | String          | 2024-01-01 00:00:00
      pg   | EXTRACT(YEAR FROM ts)                          | Int32           | 2024
      pg   | EXTRACT(EPOCH FROM ts)                         | Int64           | 1704063600
      pg   | ts = d                                         | Bool            | true
      """)
  void aValueIsTheSameUnderEveryPlan(
      String source, String expression, String target, String expected) throws Exception {
    Client floe =
        inBerlin(source, "(1, '2024-01-01 00:00:00', ' 2024-07-01 12:00', '2024-01-01')", target);
    scene.clickHouse("CREATE VIEW $db.other AS SELECT 1 AS n, 'a' AS name");

    for (String query :
        List.of(
            "SELECT id, %s FROM %s.orders",
            "SELECT DISTINCT id, %s FROM %s.orders ORDER BY id",
            "SELECT id, CASE WHEN name = 'a' THEN %s END FROM ch.other JOIN %s.orders ON id = n")) {
      floe.update("INSERT OVERWRITE ch.events " + query.formatted(expression, source));
      assertThat(scene.events("v")).as(query).containsExactly(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "lite"})
  void aTimeThatTheClocksSkipOrRepeatIsRejected(String source) throws Exception {
    Client floe =
        inBerlin(
            source,
            "(1, '2024-07-01 12:00:00', NULL, NULL), (2, '2024-03-31 02:30:00', NULL, NULL), (3, '2024-10-27 02:30:00', NULL, NULL)",
            "DateTime('UTC')");

    floe.update("INSERT INTO ch.events SELECT id, ts FROM %s.orders".formatted(source));

    assertThat(floe.rows("SELECT errors FROM floe.rejected"))
        .hasSize(2)
        .allMatch(errors -> errors.contains("Europe/Berlin skip or repeat"));
    assertThat(scene.events("*")).containsExactly("1|2024-07-01 10:00:00");
    assertThat(
            floe.rows(
                "SELECT id FROM %s.orders WHERE id = 1 AND ts = TIMESTAMP '2024-07-01 10:00:00'"
                    .formatted(source)))
        .containsExactly("1");
  }

  @Test
  void aFilterGoesToTheSourceAsItsWallClock() throws Exception {
    Client floe =
        inBerlin(
            "pg",
            "(1, '2024-07-01 12:00:00', NULL, NULL), (2, '2024-10-27 02:30:00', NULL, NULL)",
            "DateTime('UTC')");
    String load =
        "INSERT INTO ch.events SELECT id, ts FROM pg.orders WHERE ts >= TIMESTAMP '2024-07-01 10:00:00'";

    assertThat(floe.plan(load)).contains("TIMESTAMP '2024-07-01 12:00:00'");
    assertThat(floe.update(load).count()).isOne();
  }

  @Test
  void aMendedRejectKeepsItsInstant() throws Exception {
    Client floe = inBerlin("pg", "(NULL, '2024-07-01 12:00:00', NULL, NULL)", "DateTime('UTC')");
    floe.update("INSERT INTO ch.events SELECT id, ts FROM pg.orders");

    floe.update("INSERT INTO ch.events SELECT 1, JSON_VALUE(row_data, '$.v') FROM floe.rejected");

    assertThat(scene.events("*")).containsExactly("1|2024-07-01 10:00:00");
  }

  @Test
  void textOfTwoZonesIsRefusedUntilEachIsCast() throws Exception {
    Client floe = inBerlin("pg", "(1, NULL, '2024-07-01 12:00', NULL)", "DateTime('UTC')");
    scene.clickHouse("CREATE VIEW $db.other AS SELECT 2 AS id, '2024-07-01 12:00' AS written");
    String load =
        "INSERT INTO ch.events SELECT id, %1$s FROM pg.orders UNION ALL SELECT id, %1$s FROM ch.other";

    assertThat(floe.error(2002, load.formatted("written"))).contains("Europe/Berlin", "CAST");
    floe.update(load.formatted("CAST(written AS TIMESTAMP)"));

    assertThat(scene.events("*")).containsExactly("1|2024-07-01 10:00:00", "2|2024-07-01 12:00:00");
  }
}
