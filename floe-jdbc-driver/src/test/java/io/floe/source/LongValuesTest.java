package io.floe.source;

import static io.floe.source.SourceTest.series;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import io.floe.testing.TestSize;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and rows that outgrow the buffers of a source's driver. */
class LongValuesTest extends SceneTest {
  /** Creates {@code orders}, of an id, a text of that many repeats and the text's UTF-8. */
  private void createRepeats(String source, String unit, String repeats, long rows)
      throws IOException {
    boolean lite = source.endsWith("lite");
    String text =
        lite
            ? "replace(printf('%%.*c', %s + 1, 'x'), 'x', '%s')".formatted(repeats, unit)
            : "repeat('%s', %s + 1)".formatted(unit, repeats);
    String types =
        source.endsWith("pg") ? "text, b bytea" : lite ? "text, b blob" : "longtext, b longblob";
    String bytes = source.endsWith("pg") ? "convert_to(v, 'UTF8')" : lite ? "CAST(v AS BLOB)" : "v";
    scene.source(
        source,
        "CREATE TABLE orders (id integer, v %s); INSERT INTO orders SELECT g, v, %s FROM (SELECT g, %s AS v FROM %s) r"
            .formatted(types, bytes, text, series(source, rows)));
    scene.createEvents("id Int32, v Nullable(String), b Nullable(String)");
  }

  @ParameterizedTest
  @Sources
  void valuesOfEveryLengthArriveWhole(String source) throws Exception {
    int rows = TestSize.of(1000, 2000);
    // Nine bytes, or five UTF-16 units, so that every buffer ends inside a character at some
    // length.
    createRepeats(source, "é😀xyz", "g", rows);

    scene.connect().update("INSERT INTO ch.events SELECT * FROM " + source + ".orders");

    assertThat(scene.events("count(), countIf(v = repeat('é😀xyz', toUInt32(id) + 1) AND b = v)"))
        .containsExactly(rows + "|" + rows);
  }

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "generic_mysql"})
  void theColumnsAroundALongValueArriveWithIt(String source) throws Exception {
    scene.source(
        source,
        """
      CREATE TABLE orders (a text, id integer, b text, c varchar(9));
      INSERT INTO orders SELECT CASE WHEN g %% 3 > 0 THEN repeat('a', g %% 2 * (4070 + g)) END, g,
        CASE WHEN g %% 5 > 0 THEN repeat('é', g %% 4 * 1500) END, CASE WHEN g %% 7 > 0 THEN repeat('c', g %% 2) END FROM %s
      """
            .formatted(series(source, 60)));

    assertThat(scene.connect().rows("SELECT * FROM " + source + ".orders"))
        .isEqualTo(
            IntStream.rangeClosed(1, 60)
                .mapToObj(
                    g ->
                        "%s|%s|%s|%s"
                            .formatted(
                                g % 3 > 0 ? "a".repeat(g % 2 * (4070 + g)) : null,
                                g,
                                g % 5 > 0 ? "é".repeat(g % 4 * 1500) : null,
                                g % 7 > 0 ? "c".repeat(g % 2) : null))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg"})
  void aRowOfManyOrLongNumbersArrivesWhole(String source) throws Exception {
    String many =
        IntStream.rangeClosed(1, 600)
            .mapToObj(n -> "g::int8 * %s AS c%1$s".formatted(n))
            .collect(joining(", "));
    scene.source(
        source,
        """
    CREATE VIEW wide AS SELECT %s FROM generate_series(1, 300) g;
    CREATE VIEW long AS SELECT g, repeat('7', g * 4)::numeric AS n, -g AS last FROM generate_series(1, 200) g
    """
            .formatted(many));
    Client floe = scene.connect();

    assertThat(floe.rows("SELECT * FROM " + source + ".wide"))
        .isEqualTo(
            IntStream.rangeClosed(1, 300)
                .mapToObj(
                    g ->
                        IntStream.rangeClosed(1, 600)
                            .mapToObj(n -> "" + g * n)
                            .collect(joining("|")))
                .toList());
    assertThat(floe.rows("SELECT * FROM " + source + ".\"long\""))
        .isEqualTo(
            IntStream.rangeClosed(1, 200)
                .mapToObj(g -> g + "|" + "7".repeat(g * 4) + "|" + -g)
                .toList());
  }

  @ParameterizedTest
  // Asked for UTF-16, MariaDB's driver clears room for the longest value in every row.
  @Sources({
    "pg",
    "maria",
    "mysql",
    "lite",
    "generic_pg",
    "jdbc_pg",
    "jdbc_maria",
    "jdbc_mysql",
    "jdbc_generic_pg",
    "isolated_pg"
  })
  void oneHugeValueAmongManyShortOnesFitsASmallBudget(String source) throws Exception {
    int rows = TestSize.of(20_000, 200_000);
    createRepeats(source, "x", "CASE g WHEN " + rows * 3 / 4 + " THEN 10000000 ELSE 2 END", rows);
    int length = 3 * rows + 9_999_998;

    scene
        .connect()
        .update(
            "INSERT INTO ch.events SELECT * FROM "
                + source
                + ".orders SETTINGS floe.memory_limit = '256MiB'");

    assertThat(scene.events("count(), sum(length(v)), sum(length(b))"))
        .containsExactly(rows + "|" + length + "|" + length);
  }

  static List<String> sourcesOfTheLongestValue() {
    return TestSize.of(List.of("pg"), List.of("pg", "maria", "lite"));
  }

  @ParameterizedTest
  @MethodSource("sourcesOfTheLongestValue")
  void aValueMayHave64Megabytes(String source) throws Exception {
    createRepeats(source, "x", "(67108862 + g)", 2);
    Client floe = scene.connect();

    floe.update("INSERT INTO ch.events SELECT * FROM " + source + ".orders WHERE id = 1");

    assertThat(
            floe.error(
                5004,
                "INSERT INTO ch.events (id, v) SELECT id, v FROM "
                    + source
                    + ".orders WHERE id = 2"))
        .contains("64 MB");
    assertThat(scene.events("length(v), v = b")).containsExactly("67108864|1");
  }
}
