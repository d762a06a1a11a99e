package io.floe.type;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The types beyond SQL's own, wherever a load uses a column. Their values are in values.txt. */
@Tag("values")
class TypesTest extends SceneTest {
  private static final String UUID_TEXT = "00112233-4455-6677-8899-aabbccddeeff";

  /** Each type with a value, as JSON in the form that the driver reads. */
  private static final Map<String, String> SAMPLES =
      Splitter.on('\n')
          .omitEmptyStrings()
          .withKeyValueSeparator(Splitter.on('|').trimResults())
          .split(
              """
          Bool                        | true
          Int8                        | -128
          UInt64                      | 18446744073709551615
          UInt128                     | 340282366920938463463374607431768211455
          Int256                      | -1234567890123456789012345678901
          Float32                     | 0.1
          Float64                     | "-inf"
          Decimal(76, 38)             | -1.00000000000000000000000000000000000001
          String                      | "ж\\"\\\\"
          FixedString(2)              | "a\\u0000"
          Enum16('a' = -300, '1' = 2) | "a"
          UUID                        | "00112233-4455-6677-8899-aabbccddeeff"
          IPv4                        | "255.2.3.4"
          IPv6                        | "2001:db8::"
          Date                        | "2149-06-06"
          Date32                      | "1900-01-01"
          DateTime('Europe/Berlin')   | "2024-10-27T01:30:00Z"
          DateTime64(7, 'Asia/Tokyo') | "1969-12-31T23:59:59.1234567Z"
          Time                        | "-100:00:01"
          Time64(3)                   | "10:11:12.500"
          """);

  /** Two spellings of one value, and another value. */
  private record Key(String type, String first, String again, String other) {}

  private static final List<Key> KEYS =
      List.of(
          new Key(
              "UUID", UUID_TEXT, "{00112233445566778899AABBCCDDEEFF}", UUID_TEXT.replace('0', '9')),
          new Key("LowCardinality(Int128)", "1234567890123456", "+01234567890123456", "-1"),
          new Key("Enum8('a\\'b' = 1, 'c' = 2)", "a''b", "a''b", "c"),
          new Key("IPv4", "1.2.3.4", "1.2.3.4/32", "4.3.2.1"),
          new Key("IPv6", "2001:db8::1", "2001:DB8:0::0001", "::1"),
          new Key("Array(Nullable(Int8))", "[1, null]", "{1,NULL}", "[1, 0]"),
          new Key("Map(String, Date)", "{\"a\": \"2024-02-09\"}", "{\"a\":\"2024-2-9\"}", "{}"),
          new Key(
              "JSON",
              "{\"a\": \"2024/02/09\", \"b\": 1}",
              "{\"b\":1,\"a\":\"2024/02/09\"}",
              "{\"a\": \"2024-02-09\", \"b\": 1}"));

  private void create(String table, String columns) throws IOException {
    scene.clickHouse(
        "CREATE TABLE $db.%s (%s) ENGINE = MergeTree ORDER BY tuple() SETTINGS allow_suspicious_low_cardinality_types = 1"
            .formatted(table, columns));
  }

  private static <T> String each(List<T> items, BiFunction<Integer, T, String> text) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> text.apply(i, items.get(i)))
        .collect(joining(", "));
  }

  private static String keys(Function<Key, String> spelling) {
    return each(KEYS, (i, key) -> "'" + spelling.apply(key) + "'");
  }

  private static String keyColumns() {
    return each(KEYS, (i, key) -> "k" + i + " " + key.type());
  }

  private static String declaredKeys() {
    return each(KEYS, (i, key) -> "{ name: k" + i + ", type: string }");
  }

  /** A JSON column makes ClickHouse use another reader for the whole batch. */
  @ParameterizedTest
  @ValueSource(strings = {"String", "JSON"})
  void everyTypeIsAnElementAndLoadsAgainAsItIsRead(String neighbour) throws Exception {
    Map<String, String> values = new LinkedHashMap<>(Map.of(neighbour, "{\"a\":1}"));
    SAMPLES.forEach(
        (type, json) -> {
          String key = json.startsWith("\"") ? json : '"' + json + '"';
          values.put(
              "Array(Array(Nullable(%s)))".formatted(type), "[[],[%s,null]]".formatted(json));
          values.put(
              "Map(%1$s, Tuple(%1$s, Array(%1$s)))".formatted(type),
              "{%s:[%s,[]]}".formatted(key, json));
          if (!type.matches("Decimal.*|Enum.*|DateTime64.*|Time64.*")) {
            values.put(
                "Array(LowCardinality(Nullable(%s)))".formatted(type), "[null,%s]".formatted(json));
          }
        });
    List<String> types = List.copyOf(values.keySet());
    create("events", each(types, (i, type) -> "v" + i + " " + type));
    create("copy", each(types, (i, type) -> "v" + i + " " + type));
    Client floe = scene.connect();

    floe.update(
        "INSERT INTO ch.events VALUES ("
            + each(types, (i, type) -> "'" + values.get(type) + "'")
            + ")");
    floe.update("SET clickhouse.date_time_output_format = 'unix_timestamp'");
    floe.update("INSERT INTO ch.copy SELECT * FROM ch.events");

    assertThat(Splitter.on('|').split(floe.row("SELECT * FROM ch.events")))
        .containsExactlyElementsOf(values.values());
    assertThat(scene.clickHouse("SELECT * FROM $db.copy"))
        .isEqualTo(scene.clickHouse("SELECT * FROM $db.events"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"staged", "direct"})
  void rejectedRowsLeaveTheOthersElementsInPlace(String publish) throws Exception {
    scene.postgres(
        """
        CREATE TABLE orders AS
        SELECT g AS id, ARRAY(SELECT g * 10 + n FROM generate_series(1, g % 4) n) || CASE WHEN g % 7 = 0 THEN '{-1}'::int[] END AS a,
               json_build_object('k' || g, ARRAY[g::text]) AS m
        FROM generate_series(1, 7000) g""");
    scene.createEvents(
        "id UInt32, a SimpleAggregateFunction(groupArrayArray, Array(UInt32)), m Map(LowCardinality(String), Array(String))");
    Client floe = scene.connect();

    floe.update(
        "INSERT INTO ch.events SELECT * FROM pg.orders SETTINGS floe.severity = warn, floe.batch_rows = 5000, floe.publish = "
            + publish);

    assertThat(
            scene.events(
                "count(), countIf(a = arrayMap(n -> id * 10 + n + 1, range(id % 4)) AND m = map('k' || id, [toString(id)]))"))
        .containsExactly("6000|6000");
    assertThat(
            floe.row("SELECT JSON_VALUE(row_data, '$.a') FROM floe.rejected WHERE row_index = 6"))
        .isEqualTo("{71,72,73,-1}");
  }

  @Test
  void twoSpellingsAreOneKeyInTheLoadAndInTheTarget() throws Exception {
    create("events", keyColumns());
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "policy: { severity: reject }, schema: { columns: [%s], unique_keys: [%s] }"
                    .formatted(declaredKeys(), each(KEYS, (i, key) -> "[k" + i + "]"))));

    assertThat(
            floe.update(
                    "INSERT INTO ch.events VALUES (%s), (%s)"
                        .formatted(keys(Key::first), keys(Key::again)))
                .count())
        .isOne();
    assertThat(
            floe.update(
                    "INSERT INTO ch.events VALUES (%s), (%s)"
                        .formatted(keys(Key::other), keys(Key::again)))
                .count())
        .isOne();

    assertThat(
            floe.rows(
                "SELECT rule_name, count(*), sum(violations) FROM floe.violations WHERE violations > 0 GROUP BY rule_name"))
        .containsExactly("unique|16|16");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      merge_scd1 | ''                   | 2 3
      merge_scd1 | ignore_columns: [v]  | 1 3
      merge_scd2 | ''                   | 1 2 3
      """)
  void theyAreTheKeyOfAMerge(String mode, String options, String left) throws Exception {
    create(
        "events",
        keyColumns()
            + ", v JSON, __floe_is_current Bool, __floe_valid_from DateTime, __floe_valid_to Nullable(DateTime)");
    String names = each(KEYS, (i, key) -> "k" + i);
    Client floe =
        scene.connect(
            """
        entities:
          - name: events
            sink: { write_mode: %s, accepted: { clickhouse: { connection: ch, table: events }, merge: { %s } } }
            schema: { primary_key: [%s], columns: [%s, { name: v, type: string }] }
        """
                .formatted(mode, options, names, declaredKeys()));
    String insert =
        "INSERT INTO ch.events (" + names + ", v) VALUES (%s, '{\"n\": %s}'), (%s, '{\"n\": 3}')";

    floe.update(insert.formatted(keys(Key::first), 1, keys(Key::other)));
    floe.update(insert.formatted(keys(Key::again), 2, keys(Key::other)));

    assertThat(String.join(" ", scene.events("toString(v.n)"))).isEqualTo(left);
  }

  @Test
  void checksAndBatchValuesSeeTheValueInItsOneSpelling() throws Exception {
    create("events", keyColumns());
    List<String> seen =
        List.of(
            "'" + UUID_TEXT + "'",
            "1234567890123456",
            "'a''b'",
            "'1.2.3.4'",
            "'2001:db8::1'",
            "'[1,null]'",
            "'{\"a\":\"2024-02-09\"}'",
            "'{\"a\":\"2024/02/09\",\"b\":1}'");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "policy: { severity: reject }, schema: { checks: [%s] }"
                    .formatted(
                        each(
                            seen,
                            (i, value) ->
                                "{ name: c%d, expression: '%s' }"
                                    .formatted(i, ("k" + i + " = " + value).replace("'", "''"))))));

    floe.update(
        "INSERT INTO ch.events VALUES (%s), (%s) SETTINGS log_comment = '%s ${! this.k1 } ${! this.k4 } ${! this.k5 }'"
            .formatted(keys(Key::other), keys(Key::again), scene.name));

    assertThat(scene.events("k0")).containsExactly(UUID_TEXT);
    assertThat(floe.row("SELECT errors_total FROM floe.last_run")).isEqualTo("8");
    scene.clickHouse("SYSTEM FLUSH LOGS");
    assertThat(
            scene.clickHouse(
                "SELECT DISTINCT log_comment FROM system.query_log WHERE startsWith(log_comment, '$db')"))
        .isEqualTo(scene.name + " 1234567890123456 2001:db8::1 [1,null]");
  }

  @Test
  void aMaskMustFitTheType() throws Exception {
    scene.createEvents("ip IPv4, tags Array(String)");
    String entity =
        "schema: { columns: [{ name: ip, type: string }, { name: tags, type: string }] }, pii: { columns: [{ name: ip, strategy: %s }, { name: tags, strategy: %s }] }";
    String zeros = "redact, redact_value: 0.0.0.0";
    String hidden = "redact, redact_value: '[\"hidden\"]'";
    String insert = "INSERT INTO ch.events VALUES ('1.2.3.4', '{secret}')";

    assertThat(
            scene.connect(Scene.entity("", entity.formatted("hash", hidden))).error(2004, insert))
        .contains("column ip", "hash");
    assertThat(
            scene.connect(Scene.entity("", entity.formatted(zeros, "redact"))).error(2004, insert))
        .contains("column tags", "redact");
    scene.connect(Scene.entity("", entity.formatted(zeros, hidden))).update(insert);

    assertThat(scene.events("*")).containsExactly("0.0.0.0|['hidden']");
  }

  @Test
  void anArraysTimestampsAreReadInTheConnectionsZoneAlsoFromTheRejects() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id int, a timestamp[]); INSERT INTO orders VALUES (1, '{2024-01-01 01:00}'), (NULL, '{2024-01-01 02:00}'), (3, '{2024-10-27 02:30}')");
    scene.createEvents("id Int8, a Array(DateTime('UTC'))");
    Client floe =
        scene.connect(
            "",
            yaml ->
                yaml.replace(
                    "schema: " + scene.name, "time_zone: Europe/Berlin, schema: " + scene.name));

    floe.update(
        "INSERT INTO ch.events SELECT id, COALESCE(a, '{}') FROM pg.orders SETTINGS floe.severity = reject");
    floe.update(
        "INSERT INTO ch.events SELECT 2, JSON_VALUE(row_data, '$.a') FROM floe.rejected WHERE row_index = 1");

    assertThat(scene.events("*"))
        .containsExactly("1|['2024-01-01 00:00:00']", "2|['2024-01-01 01:00:00']");
  }

  @Test
  void labelsAndNamesMayHoldAnyCharacter() throws Exception {
    String labels = "Enum8('it\\'s' = 1, 'a\\\\' = 2, '`ж\", (' = 3, '\\n\\t\\' = 9)' = 4)";
    String columns = "`a\\`'\\\\ж` %s, t Tuple(`b\\`'\\\\, %%ж)` Array(%1$s))".formatted(labels);
    scene.createEvents(columns);
    create("copy", columns);
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                "policy: { severity: reject }, schema: { columns: [{ name: 'a`''\\ж', type: string, unique: true }] }"));
    String insert =
        "INSERT INTO ch.events VALUES "
            + Stream.of("it''s", "a\\", "`ж\", (", "\n\t'' = 9)", "a")
                .map(label -> "('" + label + "', '[[\"it''s\"]]')")
                .collect(joining(", "));

    assertThat(floe.update(insert).count()).isEqualTo(4);
    assertThat(floe.update(insert).count()).isZero();
    floe.update("INSERT INTO ch.copy SELECT * FROM ch.events");

    assertThat(
            scene
                .clickHouse(
                    "SELECT toInt8(`a\\`'\\\\ж`) AS code, toInt8(t.1[1]) FROM $db.copy ORDER BY code")
                .lines())
        .containsExactly("1\t1", "2\t1", "3\t1", "4\t1");
    assertThat(floe.row("SELECT DISTINCT t FROM ch.copy"))
        .isEqualTo("{\"b`'\\\\, %ж)\":[\"it's\"]}");
  }

  @Test
  void aQueryTellsEachColumnsTypeAndWhetherItMayBeNull() throws Exception {
    scene.createEvents(
        "a UUID, b LowCardinality(Nullable(UUID)), c Int128, d Nullable(UInt256), e Array(Nullable(Int8)), f JSON, g Nullable(JSON), h Dynamic, i SimpleAggregateFunction(sum, Int64), j Point");
    List<String> columns = new ArrayList<>();
    try (Statement statement = scene.connect().connection().createStatement()) {
      ResultSetMetaData meta = statement.executeQuery("SELECT * FROM ch.events").getMetaData();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        columns.add(
            meta.getColumnTypeName(i)
                + (meta.getColumnType(i) == Types.DECIMAL ? meta.getPrecision(i) : "")
                + (meta.isNullable(i) == ResultSetMetaData.columnNullable ? "?" : ""));
      }
    }
    assertThat(String.join(" ", columns))
        .isEqualTo(
            "VARCHAR VARCHAR? DECIMAL39 DECIMAL78? VARCHAR VARCHAR VARCHAR? VARCHAR? BIGINT VARCHAR");
  }

  @Test
  void aQueryComparesThemAsTheirText() throws Exception {
    scene.createEvents("e Enum8('b' = 1, 'a' = 2), ip IPv4, u UUID");
    Client floe = scene.connect();
    floe.update(
        "INSERT INTO ch.events VALUES ('b', '9.0.0.0', '%s'), ('a', '10.0.0.0', '%1$s')"
            .formatted(UUID_TEXT));

    assertThat(floe.rows("SELECT e FROM ch.events ORDER BY e")).containsExactly("a", "b");
    assertThat(floe.row("SELECT min(ip) FROM ch.events")).isEqualTo("10.0.0.0");
    assertThat(
            floe.rows(
                "SELECT e FROM ch.events WHERE e = 'c' OR u = upper('%s')".formatted(UUID_TEXT)))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Map(String, Dynamic)",
        "Array(Variant(Int8, String))",
        "JSON(at DateTime('Asia/Tokyo'))"
      })
  void anUnknownTypeIsRefusedOnlyWhenItIsFed(String type) throws Exception {
    scene.createEvents("id Int8, v " + type);
    Client floe = scene.connect();

    assertThat(floe.update("INSERT INTO ch.events (id) VALUES (1)").count()).isOne();
    assertThat(floe.error(2005, "INSERT INTO ch.events VALUES (2, '[]')"))
        .contains(type, "events.v");
  }

  @Test
  void anElementOfAnUnknownTypeIsReadToo() throws Exception {
    scene.clickHouse(
        "CREATE VIEW $db.events AS SELECT [], CAST([toInt8(1), NULL], 'Array(Dynamic)'), [CAST((1, 2), 'Point')]");
    assertThat(scene.connect().row("SELECT * FROM ch.events")).isEqualTo("[]|[1,null]|[[1,2]]");
  }

  @Test
  void theArraysOfANestedColumnAreEquallyLong() throws Exception {
    scene.createEvents("id Int8, n Nested(a Int8, b String)");
    Client floe = scene.connect();

    assertThat(
            floe.update(
                    "INSERT INTO ch.events VALUES (2, '[1]', '[\"x\"]'), (3, '[1,2]', '[\"x\"]') SETTINGS floe.severity = 'reject'")
                .count())
        .isOne();

    assertThat(scene.events("id")).containsExactly("2");
    assertThat(floe.row("SELECT errors FROM floe.rejected")).contains("cast_error", "n.b");
  }
}
