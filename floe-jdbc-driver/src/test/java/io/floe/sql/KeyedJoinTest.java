package io.floe.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.AwkwardTables;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A join of two connections asks its large side only for the small side's keys. */
class KeyedJoinTest extends SceneTest {
  @Test
  void theLargeSidesOtherRowsAreNeverRead() throws Exception {
    // The source fails on each row that it is asked for without need.
    scene.postgres(
        """
        CREATE TABLE stored AS SELECT g AS id, 'n' || g AS name FROM generate_series(1, 20000) g;
        CREATE VIEW large AS SELECT *, 1 / (id IN (2, 15000))::int AS one FROM stored""");
    scene.sqlite(
        "CREATE TABLE small (id integer, name text); INSERT INTO small VALUES (2, 'n2'), (15000, 'n15000'), (NULL, 'it''s'), (-1, NULL)");
    Client floe = scene.connect();
    for (String from :
        List.of(
            "pg.large l JOIN lite.small s ON l.id = s.id",
            "lite.small s JOIN pg.large l ON s.name = l.name",
            "lite.small s LEFT JOIN pg.large l ON s.id = l.id AND upper(l.name) <> 'X'",
            "pg.large l RIGHT JOIN lite.small s ON l.id = s.id",
            "pg.large l WHERE id IN (SELECT id FROM lite.small)",
            "pg.large l JOIN lite.small s ON l.name = s.name JOIN (VALUES (2), (15000)) v(id) ON v.id = l.id")) {
      assertThat(floe.row("SELECT sum(l.one) FROM " + from)).as(from).isEqualTo("2");
    }
    assertThat(
            floe.row(
                "SELECT count(one) FROM pg.large l JOIN lite.small s ON l.id = s.id AND s.id IS NULL"))
        .isEqualTo("0");
    floe.refuses(
        3006,
        "SELECT sum(one) FROM pg.large l JOIN lite.small s ON l.id = s.id SETTINGS floe.pushdown = false");

    assertThat(
            floe.row(
                "SELECT count(*), count(s.id) FROM pg.stored l LEFT JOIN lite.small s ON l.id = s.id"))
        .isEqualTo("20000|2");
    assertThat(floe.row("SELECT count(*) FROM pg.stored l FULL JOIN lite.small s ON l.id = s.id"))
        .isEqualTo("20002");
    scene.sqlite(
        "WITH RECURSIVE n(g) AS (SELECT 3 UNION ALL SELECT g + 1 FROM n WHERE g < 12002) INSERT INTO small SELECT g, '' FROM n");
    assertThat(floe.row("SELECT count(*) FROM pg.stored l JOIN lite.small s ON l.id = s.id"))
        .isEqualTo("12002");
  }

  @Test
  @Tag(Sources.TAG)
  void awkwardKeysFindWhatTheDriverWould() throws Exception {
    AwkwardTables.create(scene, 1);
    Client floe = scene.connect();
    for (String source :
        Sources.Provider.among(
            "pg", "maria", "mysql", "lite", "ch", "generic_maria", "generic_mysql")) {
      for (String on :
          List.of("x.s = y.s", "x.big = y.big", "x.k = y.n", "x.n = y.k", "x.d = y.d")) {
        String query =
            "SELECT x.id, y.id FROM %s.a x JOIN %s.b y ON %s"
                .formatted(source, source.equals("pg") ? "lite" : "pg", on);
        assertThat(floe.rows(query))
            .as(query)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                floe.rows(query + " SETTINGS floe.pushdown = false"));
      }
    }
  }
}
