package io.floe.type;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value reaches ClickHouse unchanged, or its row gets a cast_error. */
@Tag("values")
public class ValuesTest extends SceneTest {

  @ParameterizedTest(name = "{0}")
  @Tag(Sources.TAG)
  @MethodSource("io.floe.type.ValueCase#ofThisRun")
  void arrivesUnchangedOrIsRejected(ValueCase values) throws Exception {
    scene.source(values.source(), values.script("orders"));
    scene.createEvents(values.targetColumns());
    scene.properties.put("floe.severity", "reject");
    String twin = "jdbc_" + values.source();
    scene.source(twin, "");
    Client floe = scene.connect();

    floe.update(
        "INSERT INTO ch.events SELECT * FROM "
            + values.source()
            + ".orders SETTINGS floe.run_id = 'first'");

    values.check(scene, floe, "events", "first");
    scene.clickHouse("CREATE TABLE $db.twin AS $db.events ENGINE = Memory");
    floe.update(
        "INSERT INTO ch.twin SELECT * FROM " + twin + ".orders SETTINGS floe.run_id = 'twin'");
    values.check(scene, floe, "twin", "twin");
    // What the driver reads from ClickHouse must load as the same values again.
    scene.clickHouse("CREATE TABLE $db.copy AS $db.events");
    floe.update("INSERT INTO ch.copy SELECT * FROM ch.events");
    assertThat(scene.clickHouse("SELECT id, hex(toString(v)) FROM $db.copy ORDER BY id"))
        .isEqualTo(scene.clickHouse("SELECT id, hex(toString(v)) FROM $db.events ORDER BY id"));
  }

  @Test
  void longValuesOfEveryLengthArriveWhole() throws Exception {
    // Lengths around each buffer's width, in blocks that grow and are bound anew.
    scene.postgres(
        """
        CREATE TABLE orders AS
        SELECT g AS id, left(repeat('é😀x', 3000), n) AS v, substr(convert_to(repeat('abc', 3000), 'UTF8'), 1, n) AS b, repeat('7', n % 70 + 1)::numeric AS d
        FROM (SELECT g, CASE WHEN g < 4200 THEN g WHEN g % 997 = 0 THEN 9000 WHEN g % 5 > 0 THEN g % 50 END AS n FROM generate_series(0, 30000) g) sized;
        INSERT INTO orders VALUES (-1, repeat('ж😀', 1000000), convert_to(repeat('x', 10000000), 'UTF8'), 0)
        """);
    scene.createEvents("id Int32, v Nullable(String), b Nullable(String), d Nullable(String)");

    scene.connect().update("INSERT INTO ch.events SELECT * FROM pg.orders");

    assertThat(
            scene.events(
                "id, lower(hex(MD5(ifNull(v, 'null')))), lower(hex(MD5(ifNull(b, 'null')))), ifNull(d, '')"))
        .isEqualTo(
            scene
                .postgres(
                    "SELECT id, md5(coalesce(v, 'null')), md5(coalesce(b, 'null')), d FROM orders ORDER BY id")
                .lines()
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16le", "UTF-16be"})
  void sqliteTextArrivesWholeInEveryEncoding(String encoding) throws Exception {
    scene.sqlite(
        "PRAGMA encoding = '"
            + encoding
            + "'; CREATE TABLE größe (v TEXT);"
            + "INSERT INTO größe VALUES (''), ('é😀'), (replace(hex(zeroblob(2047)), '0', 'x')), (replace(hex(zeroblob(150000)), '0', 'ж'))");
    scene.createEvents("v String");
    Client floe = scene.connect();

    floe.update("INSERT INTO ch.events SELECT * FROM lite.größe");

    assertThat(scene.events("v")).containsExactly("", "x".repeat(4094), "é😀", "ж".repeat(300_000));
    assertThat(floe.rows("SELECT v FROM lite.größe WHERE v = 'é😀'")).containsExactly("é😀");
  }

  @Test
  void randomDoublesKeepEveryBit() throws Exception {
    List<Double> doubles =
        new Random(7)
            .longs(20_000)
            .mapToDouble(Double::longBitsToDouble)
            .filter(Double::isFinite)
            .boxed()
            .toList();
    String bits =
        doubles.stream()
            .map(value -> String.valueOf(Double.doubleToLongBits(value)))
            .sorted()
            .collect(joining(" "));
    scene.postgres(
        "CREATE TABLE orders (v float8); INSERT INTO orders VALUES "
            + doubles.stream().map(value -> "('" + value + "')").collect(joining(", ")));
    // From their bits, since SQLite's own reading of a literal is not always the nearest.
    scene.sqlite(
        "CREATE TABLE orders (v REAL); INSERT INTO orders VALUES "
            + doubles.stream()
                .map(
                    value ->
                        "(ieee754_from_blob(x'%016x'))".formatted(Double.doubleToLongBits(value)))
                .collect(joining(", ")));
    scene.createEvents("v Float64");
    Client floe = scene.connect();

    for (String source : List.of("pg", "lite")) {
      scene.clickHouse("TRUNCATE TABLE $db.events");
      floe.update("INSERT INTO ch.events SELECT * FROM " + source + ".orders");
      assertThat(scene.events("toString(reinterpretAsInt64(v))"))
          .as(source)
          .isEqualTo(Splitter.on(' ').splitToList(bits));
    }
  }

  @Test
  void aValueThatItsTypeCannotExpressFailsASelectByItsColumn() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT date 'infinity' AS due, 'NaN'::numeric AS amount");
    scene.sqlite(
        "CREATE TABLE orders (quantity INTEGER, note TEXT); INSERT INTO orders VALUES (1.9, CAST(x'ff' AS TEXT))");
    Client floe = scene.connect();

    assertThat(floe.error(2007, "SELECT due FROM pg.orders")).contains("column due", "DATE");
    assertThat(floe.error(2007, "SELECT sum(amount) AS total FROM pg.orders"))
        .contains("column total");
    assertThat(floe.error(2007, "SELECT quantity FROM lite.orders")).contains("column quantity");
    assertThat(floe.error(2007, "SELECT note FROM lite.orders")).contains("column note");
  }

  @Test
  void clickHouseTypesThatSqlLacksAreReadAsText() throws Exception {
    scene.createEvents(
        "u UUID, e Enum8('new' = 1), a Array(Nullable(Int8)), i Int128, n Nullable(IPv4), f FixedString(2), d Dynamic, small UInt8, big UInt32");
    scene.clickHouse(
        "INSERT INTO $db.events VALUES ('00112233-4455-6677-8899-aabbccddeeff', 'new', [1, NULL], -170141183460469231731687303715884105728, NULL, 'a', NULL, 255, 4294967295)");

    assertThat(scene.connect().row("SELECT * FROM ch.events WHERE small + big > 5"))
        .isEqualTo(
            "00112233-4455-6677-8899-aabbccddeeff|new|[1,null]|-170141183460469231731687303715884105728|null|a\0|null|255|4294967295");
  }
}
