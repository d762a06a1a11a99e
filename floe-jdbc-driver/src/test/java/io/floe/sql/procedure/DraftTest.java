package io.floe.sql.procedure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.floe.testing.Client;
import io.floe.testing.SceneTest;
import io.floe.testing.Sources;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A draft's table and entity must load their source unedited. */
class DraftTest extends SceneTest {
  private static final String POSTGRES =
      """
      boolean                  | true                           | Bool                 | true
      smallint                 | -32768                         | Int16                | -32768
      integer                  | 2147483647                     | Int32                | 2147483647
      bigint                   | 9223372036854775807            | Int64                | 9223372036854775807
      oid                      | 4294967295                     | UInt32               | 4294967295
      numeric(12, 2)           | 1234567890.12                  | Decimal(12, 2)       | 1234567890.12
      numeric                  | 1 / 3.0                        | Decimal(76, 30) ?    | 0.33333333333333333333
      numeric(100, 90)         | 0                              | String ?             | 0.%s
      money                    | 12.34                          | Decimal(23, 4) ?     | 12.34
      real                     | 0.1                            | Float32              | 0.1
      double precision         | 'NaN'                          | Float64              | nan
      date                     | '1900-01-01'                   | Date32 ?             | 1900-01-01
      timestamp                | '9999-12-31 23:59:59.999999'   | DateTime64(6, 'UTC') ? | 9999-12-31 23:59:59.999999
      timestamptz(3)           | '2024-01-01 01:00:00.5+01'     | DateTime64(3, 'UTC') | 2024-01-01 00:00:00.500
      time                     | '24:00:00'                     | String ?             | 24:00:00
      timetz                   | '10:00:00+02'                  | String ?             | 10:00:00+02
      interval                 | '1 day'                        | String ?             | 1 day
      text                     | 'é😀'                          | String               | é😀
      varchar(3)               | ''                             | String               |
      char(2)                  | 'ab'                           | String               | ab
      bytea                    | 'abc'                          | String               | abc
      uuid                     | 'a0eebc999c0b4ef8bb6d6bb9bd380a11' | UUID             | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      uuid[]                   | '{}'                           | String ?             | {}
      json                     | '{"a": null}'                  | String ?             | {"a": null}
      jsonb                    | '[1]'                          | String ?             | [1]
      xml                      | '<a/>'                         | String ?             | <a/>
      integer[]                | '{{1},{2}}'                    | String ?             | {{1},{2}}
      text[]                   | '{a,NULL}'                     | String ?             | {a,NULL}
      inet                     | '10.0.0.1/8'                   | String ?             | 10.0.0.1/8
      macaddr                  | '08:00:2b:01:02:03'            | String ?             | 08:00:2b:01:02:03
      bit(3)                   | B'101'                         | String ?             | 101
      point                    | '(1,2)'                        | String ?             | (1,2)
      int4range                | '[1,3)'                        | String ?             | [1,3)
      mood                     | 'glad'                         | String ?             | glad
      price                    | 1.5                            | Decimal(5, 1)        | 1.5
      """
          .replace("%s", "0".repeat(90));

  private static final String MYSQL =
      """
      boolean                  | 2                              | Int8                 | 2
      tinyint unsigned         | 255                            | UInt8                | 255
      smallint                 | -32768                         | Int16                | -32768
      smallint unsigned        | 65535                          | UInt16               | 65535
      mediumint unsigned       | 16777215                       | UInt32               | 16777215
      int(4) zerofill          | 7                              | UInt32               | 7
      bigint                   | -9223372036854775808           | Int64                | -9223372036854775808
      bigint unsigned          | 18446744073709551615           | UInt64               | 18446744073709551615
      decimal(65, 30) unsigned | 0.25                           | Decimal(65, 30)      | 0.25
      float                    | 0.1                            | Float32              | 0.1
      double                   | 1e300                          | Float64              | 1e300
      bit(1)                   | 1                              | Bool                 | true
      bit(64)                  | 18446744073709551615           | UInt64               | 18446744073709551615
      year                     | 2024                           | Int16                | 2024
      date                     | '2299-12-31'                   | Date32 ?             | 2299-12-31
      datetime                 | '1000-01-01 00:00:00'          | DateTime64(0, 'UTC') ? | 1000-01-01 00:00:00
      timestamp(6) NULL        | from_unixtime(86400.000001)    | DateTime64(6, 'UTC') | 1970-01-02 00:00:00.000001
      time(1)                  | '-837:59:59.5'                 | String ?             | -837:59:59.5
      char(2)                  | 'é'                            | String               | é
      longtext                 | 'é😀'                          | String               | é😀
      varbinary(3)             | 'abc'                          | String               | abc
      blob                     | 'abc'                          | String               | abc
      enum('a', 'b unsigned')  | 'a'                            | LowCardinality(String) | a
      set('a', 'b')            | 'a,b'                          | String               | a,b
      point                    | NULL                           | String               | null
      int INVISIBLE            | 5                              | Int32                | 5
      """;

  private static final String MARIADB =
      """
      json                     | '{"a": null}'                  | String               | {"a": null}
      uuid                     | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | UUID         | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      inet4                    | '10.0.0.1'                     | IPv4                 | 10.0.0.1
      inet6                    | '2001:db8::1'                  | IPv6                 | 2001:db8::1
      """;
  private static final String SQLITE =
      """
      INTEGER                  | 9223372036854775807            | Int64                | 9223372036854775807
      UNSIGNED BIG INT         | -1                             | Int64                | -1
      TINYINT UNSIGNED         | 300                            | Int64                | 300
      REAL                     | 0.1                            | Float64              | 0.1
      DECIMAL(10, 2)           | 0.99                           | Decimal(10, 2)       | 0.99
      NUMERIC                  | 1.25                           | Decimal(76, 30) ?    | 1.25
      BOOLEAN                  | 1                              | Bool                 | true
      DATE                     | '2024-02-29'                   | Date32 ?             | 2024-02-29
      DATETIME                 | '9999-12-31 10:00:00.123'      | DateTime64(6, 'UTC') ? | 9999-12-31 10:00:00.123000
      NVARCHAR(3)              | 'é😀 and more'                 | String               | é😀 and more
      BLOB                     | x'616263'                      | String               | abc
      UUID                     | 'none'                         | String ?             | none
                               | 7                              | Int64 ?              | 7
      """;

  private record Drafted(String contract, String table) {}

  private Drafted draft(String source, String target) throws Exception {
    PreparedStatement call =
        scene.connect().connection().prepareStatement("CALL floe.draft_contract(?, ?)");
    call.setString(1, source);
    call.setString(2, target);
    ResultSet row = call.executeQuery();
    assertThat(row.next()).isTrue();
    return new Drafted(row.getString("contract_yaml"), row.getString("create_table"));
  }

  private Client apply(Drafted draft) throws Exception {
    Client floe = scene.connect(draft.contract);
    PreparedStatement create =
        floe.connection().prepareStatement("CALL floe.native_execute('ch', ?)");
    create.setString(1, draft.table);
    create.execute();
    return floe;
  }

  /**
   * Each line has a type, a value, ClickHouse's type with ? if it is flagged, and its text of the
   * value.
   */
  private List<List<String>> createEveryType(String source) throws IOException {
    List<List<String>> cases =
        (source.endsWith("pg")
                ? POSTGRES
                : source.endsWith("maria")
                    ? MYSQL + MARIADB
                    : source.endsWith("mysql") ? MYSQL : SQLITE)
            .lines()
            .map(Splitter.on('|').trimResults()::splitToList)
            .toList();
    scene.source(
        source,
        "%s CREATE TABLE t (id int PRIMARY KEY, %s); INSERT INTO t (id) VALUES (2); INSERT INTO t (id, %s) VALUES (1, %s);"
            .formatted(
                source.endsWith("pg")
                    ? "CREATE TYPE mood AS ENUM ('glad'); CREATE DOMAIN price AS numeric(5, 1);"
                    : "",
                each(cases, (line, name) -> name + " " + line.get(0)),
                each(cases, (line, name) -> name),
                each(cases, (line, name) -> line.get(1))));
    return cases;
  }

  private static String each(
      List<List<String>> cases, BiFunction<List<String>, String, String> spelling) {
    return Streams.mapWithIndex(cases.stream(), (line, index) -> spelling.apply(line, "c" + index))
        .collect(joining(", "));
  }

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "lite", "jdbc_pg", "jdbc_maria", "jdbc_mysql"})
  void aTableOfEveryTypeIsDraftedCreatedAndLoaded(String source) throws Exception {
    List<List<String>> cases = createEveryType(source);

    Drafted draft = draft(source + ".t", "ch.events");
    assertThat(scene.clickHouseTables()).isEmpty();
    Client floe = apply(draft);
    floe.rows("CALL floe.run()");
    assertThat(floe.rows("SELECT errors, row_data FROM floe.rejected")).isEmpty();
    assertThat(floe.row("SELECT status, accepted_total FROM floe.last_run")).isEqualTo("success|2");
    assertThat(draft.contract).contains("primary_key: [id]", "nullable: false");
    assertThat(draft.table).endsWith("ORDER BY (`id`)");
    List<String> types =
        scene
            .clickHouse(
                "SELECT type FROM system.columns WHERE database = '$db' AND name != 'id' ORDER BY position FORMAT TSVRaw")
            .lines()
            .toList();
    List<String> values =
        Splitter.on('|')
            .splitToList(
                scene
                    .events(
                        "id, "
                            + each(cases, (line, name) -> "ifNull(toString(" + name + "), 'null')"))
                    .get(0));
    for (int column = 0; column < cases.size(); column++) {
      List<String> line = cases.get(column);
      String flagged = "(?s).*c" + column + "\\b[^\\n]*(#|--)[^\\n]*(lossy|guessed).*";
      assertThat(types.get(column)).as(line.get(0)).contains("Nullable(");
      assertThat(
              types.get(column).replaceFirst("Nullable\\((.*)\\)", "$1")
                  + (draft.table.matches(flagged) ? " ?" : ""))
          .as(line.get(0))
          .isEqualTo(line.get(2));
      assertThat(draft.contract.matches(flagged))
          .as(line.get(0))
          .isEqualTo(line.get(2).endsWith("?"));
      assertThat(values.get(column + 1)).as(line.get(0)).isEqualTo(line.get(3));
    }
  }

  @ParameterizedTest
  @Sources({
    "generic_pg",
    "generic_maria",
    "generic_mysql",
    "jdbc_generic_pg",
    "jdbc_generic_maria",
    "jdbc_generic_mysql"
  })
  void soIsOneOfADatabaseThatIsKnownOnlyThroughItsDriver(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t (id int PRIMARY KEY, n decimal(9, 2), s varchar(9), d date, ts %s(3)); INSERT INTO t VALUES (1, 0.5, 'é', '2024-02-29', '2024-01-01 10:00:00.125')"
            .formatted(source.endsWith("pg") ? "timestamp" : "datetime"));

    apply(draft(source + ".t", "ch.events")).rows("CALL floe.run()");

    assertThat(scene.events("*")).containsExactly("1|0.5|é|2024-02-29|2024-01-01 10:00:00.125000");
  }

  @Test
  void namesAndCommentsStayText() throws Exception {
    List<String> names =
        List.of(
            "Id",
            "id",
            "null",
            "a, b: {c} #d",
            "it's `\\ \"x\"",
            "${HOME} $${a} ?",
            "two\nlines --",
            " Größe😀 ",
            "1",
            "a.b");
    String columns =
        names.stream().map(name -> '"' + name.replace("\"", "\"\"") + '"').collect(joining(", "));
    scene.postgres(
        """
        CREATE TYPE "odd
        type" AS ENUM ('x');
        CREATE TABLE "order lines.2" (%s) AS VALUES (1, 2, 3, 4, 5, 6, 'x'::"odd
        type", 8, 9, 10);
        ALTER TABLE "order lines.2" ADD PRIMARY KEY ("two
        lines --", "Id");
        COMMENT ON COLUMN "order lines.2".id IS 'it''s \\ not
        a key';
        """
            .formatted(columns));

    apply(draft(" PG.\"order lines.2\"", "CH." + scene.name + ".it's: new"))
        .rows("CALL floe.run()");

    assertThat(scene.clickHouse("SELECT * FROM $db.`it's: new`"))
        .isEqualTo("1\t2\t3\t4\t5\t6\tx\t8\t9\t10");
    assertThat(
            scene.clickHouse(
                "SELECT arrayStringConcat(groupArray(name || comment), '|') FROM system.columns WHERE database = '$db' FORMAT TSVRaw"))
        .isEqualTo(String.join("|", names).replace("|id|", "|idit's \\ not\na key|"));
  }

  @Test
  void aViewHasNoKeyAndAnotherDatabaseIsNamed() throws Exception {
    scene.postgres("CREATE VIEW v AS SELECT 1 AS id");

    Drafted draft = draft("pg." + scene.name + ".v", "ch.archive.v");

    assertThat(draft.contract)
        .contains("database: archive, table: v", "no primary key")
        .doesNotContain("primary_key:");
    assertThat(draft.table)
        .startsWith("CREATE TABLE `archive`.`v`")
        .contains("Nullable(Int32)", "guessed: the source has no key")
        .endsWith("ORDER BY tuple()");
  }

  @Test
  void aClickHouseTableKeepsItsTypesAndItsOrder() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.t (a UInt64, b Array(Nullable(Date)), c Enum8('x' = 1), d Point, e Nullable(Int128)) ENGINE = MergeTree ORDER BY (c, a)");
    scene.clickHouse(
        "INSERT INTO $db.t SELECT 18446744073709551615, ['2024-01-01', NULL], 'x', (1, 2), -1 FROM numbers(2)");

    Drafted draft = draft("ch.t", "ch.events");
    apply(draft).update("INSERT INTO ch.events SELECT * FROM ch.t");

    assertThat(draft.table).endsWith("ORDER BY (`c`, `a`)");
    assertThat(scene.events("*"))
        .hasSize(2)
        .containsOnly("18446744073709551615|['2024-01-01',NULL]|x|(1,2)|-1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      2002 | two texts           | 'pg.orders'
      2003 | Did you mean orders | 'pg.odrers', 'ch.events'
      2003 | Did you mean ch     | 'pg.orders', 'cj.events'
      2006 | ClickHouse          | 'pg.orders', 'lite.events'
      2002 | <connection>.<table> | 'pg.orders', 'events'
      2002 | no table's name     | 'pg.orders.', 'ch.events'
      2005 | is a variable       | 'pg.orders', 'ch.{{a}}'
      """)
  void aMistakeIsNamed(int code, String words, String arguments) throws Exception {
    scene.postgres("CREATE TABLE orders (id int)");

    assertThat(scene.connect().error(code, "CALL floe.draft_contract(" + arguments + ")"))
        .contains(words);
  }
}
