package io.floe.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that PostgreSQL packs into one text for psqlODBC. Its JDBC driver packs none. */
class PackedRowsTest extends SceneTest {
  @Test
  void aValueThatLooksLikeThePackingStaysItself() throws Exception {
    scene.postgres(
        """
        CREATE TABLE t (a varchar(9) COLLATE "C", n int8, b varchar(9) COLLATE "POSIX", d numeric, s int2);
        INSERT INTO t VALUES (',', -9223372036854775808, '1,,-1,', 0, 0), ('', 9223372036854775807, NULL, NULL, -1),
          (NULL, NULL, '', -0.5, NULL), (E'\\\\x,😀\\r\\n', 0, '4,ééé', 1e20, 32767), (NULL, NULL, NULL, NULL, NULL)
        """);

    assertThat(scene.connect().rows("SELECT * FROM pg.t"))
        .containsExactly(
            ",|-9223372036854775808|1,,-1,|0|0",
            "|9223372036854775807|null|null|-1",
            "null|null||-0.5|null",
            "\\x,😀\r\n|0|4,ééé|100000000000000000000|32767",
            "null|null|null|null|null");
  }

  @Test
  void everyPatternOfNullsAndLengthsAgreesWithJdbc() throws Exception {
    List<String> values =
        List.of(
            "g",
            "repeat('é,', g % 7 * (g % 300))",
            "(g / 7.0)::float8",
            "g % 2 = 0",
            "repeat(',', g % 9)",
            "(g * 1.25)::numeric(9, 2)",
            "DATE '2000-01-01' - g",
            "g::text",
            "TIMESTAMPTZ '2000-01-01 00:00+02' + g * interval '1.5 seconds'",
            "TIMESTAMP '2000-01-01' - g * interval '1 us'");
    scene.source(
        "jdbc_pg",
        "CREATE VIEW t AS SELECT %s FROM generate_series(0, 2047) g"
            .formatted(
                IntStream.range(0, values.size())
                    .mapToObj(
                        n ->
                            "(CASE g >> %s & 1 WHEN 0 THEN %s END)%s AS c%1$s"
                                .formatted(
                                    n, values.get(n), n == 1 || n == 7 ? "::varchar(4000)" : ""))
                    .collect(joining(", "))));
    Client floe = scene.connect();

    assertThat(floe.rows("SELECT * FROM pg.t"))
        .hasSize(2048)
        .isEqualTo(floe.rows("SELECT * FROM jdbc_pg.t"));
  }

  @Test
  void aRowMayHaveAllTheColumnsThatATableMay() throws Exception {
    scene.postgres(
        "CREATE VIEW t AS SELECT "
            + IntStream.range(0, 1600)
                .mapToObj(n -> "repeat('%s,', 50)::varchar(250) AS c%1$s".formatted(n))
                .collect(joining(", ")));

    assertThat(scene.connect().row("SELECT * FROM pg.t"))
        .isEqualTo(
            IntStream.range(0, 1600).mapToObj(n -> (n + ",").repeat(50)).collect(joining("|")));
  }

  @Test
  void aViewsColumnIsComputedOnce() throws Exception {
    scene.postgres(
        """
        CREATE FUNCTION counted(int) RETURNS text STABLE LANGUAGE plpgsql AS $$
        BEGIN RETURN set_config('test.calls', concat(current_setting('test.calls', true), 'x'), true); END $$;
        CREATE VIEW t AS SELECT counted(g)::varchar(9) AS v FROM generate_series(1, 3) g
        """);

    assertThat(scene.connect().rows("SELECT * FROM pg.t")).containsExactly("x", "xx", "xxx");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF8", "LATIN1", "WIN1252"})
  void theDatabasesEncodingAndSettingsChangeNoValue(String encoding) throws Exception {
    scene.postgres("SELECT 1");
    Client floe =
        scene.connectInEncoding(
            encoding,
            """
        ALTER DATABASE %1$s SET bytea_output = escape;
        ALTER DATABASE %1$s SET extra_float_digits = -5;
        ALTER DATABASE %1$s SET TimeZone = 'Asia/Tokyo';
        CREATE TABLE t AS SELECT (chr(233) || ',')::varchar(2) AS v, 0.1::float8 + 0.2 AS f,
          TIMESTAMP '2024-01-02 03:04:05' AS wall, TIMESTAMPTZ '2024-01-02 03:04:05+00' AS instant
        """
                .formatted(scene.name));

    assertThat(floe.row("SELECT * FROM pg.t"))
        .isEqualTo("é,|0.30000000000000004|2024-01-02 03:04:05|2024-01-02 03:04:05");
  }
}
