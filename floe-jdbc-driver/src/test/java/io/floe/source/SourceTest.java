package io.floe.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.floe.testing.Client;
import io.floe.testing.ClientProcess;
import io.floe.testing.ResultColumns;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import io.floe.testing.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One suite for every ODBC and JDBC driver of a server or of SQLite, by its own profile and the
 * generic one.
 */
class SourceTest extends SceneTest {

  /** A subquery with the column g, from 1 to that number. */
  static String series(String source, long rows) {
    return source.endsWith("pg")
        ? "(SELECT generate_series(1, " + rows + ") AS g) n"
        : source.endsWith("maria")
            ? "(SELECT CAST(seq AS SIGNED) AS g FROM seq_1_to_" + rows + ") n"
            : "(WITH RECURSIVE n(g) AS (SELECT 1 UNION ALL SELECT g + 1 FROM n WHERE g < "
                + rows
                + ") SELECT g FROM n) n";
  }

  @ParameterizedTest
  @Sources
  void hostileNamesStayText(String source) throws Exception {
    List<String> names =
        List.of(
            "a\"b",
            "x'; DROP TABLE t; --",
            "back`tick",
            "Имя",
            "why?",
            "{fn x}",
            "50%_",
            "slash\\");
    String all = String.join("", names);
    String table = quoted(all, '"');
    List<String> columns = Lists.transform(names, name -> quoted(name, '"'));
    List<String> texts = Lists.transform(names, name -> quoted(name, '\''));
    String equal =
        Streams.zip(
                columns.stream(), texts.stream(), (column, text) -> "a." + column + " = " + text)
            .collect(joining(" AND "));
    scene.source(
        source,
        "CREATE TABLE t (id integer); CREATE TABLE %s (%s varchar(30)); INSERT INTO %1$s VALUES (%s), (%s)"
            .formatted(
                table,
                String.join(" varchar(30), ", columns),
                String.join(", ", texts),
                String.join(", ", Lists.reverse(texts))));
    scene.clickHouse(
        "CREATE TABLE $db.%s (%s String) ENGINE = MergeTree ORDER BY %s"
            .formatted(table, String.join(" String, ", columns), columns.get(0))
            .replace("\\", "\\\\"));
    Client floe = scene.connect();
    floe.update("SET clickhouse.log_comment = " + quoted(all, '\''));

    assertThat(
            floe.update(
                    "INSERT INTO ch.%s BY NAME SELECT * FROM %s.%1$s a WHERE %s"
                        .formatted(table, source, equal))
                .count())
        .isOne();

    for (String schema : List.of(source, "ch")) {
      assertThat(
              floe.row(
                  "SELECT DISTINCT a.* FROM %s.%s a JOIN %1$s.%2$s b ON a.%s = b.%3$s WHERE %s ORDER BY 2"
                      .formatted(schema, table, columns.get(1), equal)))
          .isEqualTo(String.join("|", names));
    }
    assertThat(
            floe.row(
                "SELECT * FROM TABLE(floe.native_query('ch', 'SELECT getSetting(''log_comment'')'))"))
        .isEqualTo(all);
    assertThat(floe.row("SELECT count(*) FROM " + source + ".t")).isEqualTo("0");
  }

  private static String quoted(String text, char quote) {
    return quote + text.replace("" + quote, "" + quote + quote) + quote;
  }

  @ParameterizedTest
  @Sources
  void aNativeQueryIsATable(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE t (id integer, v varchar(9), n decimal(9,2), d date); INSERT INTO t VALUES (1, 'é😀', 1.25, '2024-02-29'), (2, '?', 2.5, NULL)");
    Client floe = scene.connect();
    String query =
        "SELECT id, v AS größe, n, d FROM %st WHERE v IN ('é😀', '?'); -- both"
            .formatted(source.endsWith("generic_pg") ? scene.name + "." : "");

    try (PreparedStatement statement =
        floe.connection()
            .prepareStatement(
                "SELECT größe, q.n * 2 = 2.5, q.d + INTERVAL '1' DAY FROM TABLE(floe.native_query(?, ?)) q JOIN "
                    + source
                    + ".t USING (id) ORDER BY q.id")) {
      statement.setString(1, source);
      statement.setString(2, query);
      assertThat(Client.rows(statement.executeQuery()))
          .containsExactly("é😀|true|2024-03-01", "?|false|null");
    }
    assertThat(
            floe.error(
                3006,
                "SELECT * FROM TABLE(floe.native_query('"
                    + source
                    + "', 'SELECT * FROM missing'))"))
        .contains("missing", source);
  }

  @ParameterizedTest
  @CsvSource({
    "pg, nextval('s')",
    "maria, nextval(s)",
    "jdbc_pg, nextval('s')",
    "jdbc_maria, nextval(s)"
  })
  void aNativeQueryCannotWrite(String source, String next) throws Exception {
    scene.source(source, "CREATE SEQUENCE s");

    assertThat(
            scene
                .connect()
                .error(
                    3006,
                    "SELECT * FROM TABLE(floe.native_query('%s', 'SELECT %s AS n'))"
                        .formatted(source, next.replace("'", "''"))))
        .containsPattern("(?i)read.only");
    assertThat(scene.source(source, "SELECT " + next)).isEqualTo("1");
  }

  @ParameterizedTest
  @Sources
  void tablesColumnsAndKeysAreListed(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE a_b (n decimal(12,2), id bigint NOT NULL, d date NOT NULL, PRIMARY KEY (d, id)); CREATE TABLE axb (other text); CREATE VIEW v AS SELECT id FROM a_b");
    DatabaseMetaData metadata = scene.connect().connection().getMetaData();

    assertThat(
            ResultColumns.read(
                metadata.getTables(null, source, "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("a_b|TABLE", "axb|TABLE", "v|VIEW");
    assertThat(
            ResultColumns.read(
                metadata.getColumns(null, source, "a\\_b", "%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS"))
        .containsExactly("n|DECIMAL|12|2", "id|BIGINT|19|0", "d|DATE|10|0");
    // MariaDB's driver numbers a key's columns in the table's order.
    assertThat(
            ResultColumns.read(
                metadata.getPrimaryKeys(null, source, "a_b"), "COLUMN_NAME", "KEY_SEQ"))
        .isEqualTo(
            source.equals("generic_maria") ? List.of("d|2", "id|1") : List.of("d|1", "id|2"));
  }

  @ParameterizedTest
  @Sources({
    "pg",
    "maria",
    "mysql",
    "generic_pg",
    "generic_maria",
    "generic_mysql",
    "jdbc_pg",
    "jdbc_generic_pg",
    "jdbc_generic_maria",
    "jdbc_generic_mysql"
  })
  void otherSchemasAreReachedByName(String source) throws Exception {
    String other = scene.name + "_Sales";
    scene.source(
        source,
        "CREATE TABLE orders AS SELECT 1 AS id; CREATE SCHEMA \"%1$s\"; CREATE TABLE \"%1$s\".orders AS SELECT 5 AS id"
            .formatted(other));

    assertThat(
            scene
                .connect()
                .row(
                    "SELECT %1$s.orders.id, %1$s.%2$s.orders.id FROM %1$s.orders, %1$s.%2$s.orders"
                        .formatted(source, other.toLowerCase(Locale.ROOT))))
        .isEqualTo("1|5");
  }

  @Test
  void theGenericProfileFindsTheCurrentSchema() throws Exception {
    scene.source("generic_pg", "CREATE TABLE orders AS SELECT 7 AS id");

    Client floe =
        scene.connect(
            "",
            config ->
                config.replace(
                    "\", schema: " + scene.name + ", profile",
                    ";pqopt={options=-csearch_path=" + scene.name + "}\", profile"));

    assertThat(floe.row("SELECT * FROM generic_pg.orders")).isEqualTo("7");
  }

  @Test
  @Tag("long")
  void dataSourceNamesWork() throws Exception {
    for (String source : List.of("pg", "maria", "lite")) {
      scene.source(
          source,
          "CREATE TABLE orders (v varchar(9)); INSERT INTO orders VALUES ('" + source + " ж')");
    }
    scene.createEvents("v String");
    Path names =
        Files.writeString(
            scene.folder().resolve("odbc.ini"),
            """
        [erp]
        Driver = PostgreSQL Unicode
        Servername = 127.0.0.1
        Port = %s
        Database = postgres
        [shop]
        Driver = MariaDB Unicode
        Server = 127.0.0.1
        Port = %s
        Database = %s
        [file]
        Driver = SQLite3
        Database = %s
        """
                .formatted(
                    Servers.postgres().port(),
                    Servers.mariaDb().port(),
                    scene.name,
                    scene.folder().resolve("shop.sqlite")));
    scene.config(
        "",
        config ->
            config
                .replaceFirst("Driver=\\{Postgre.*?;Uid", "DSN=erp;Uid")
                .replaceFirst("Driver=\\{Maria.*?;Uid", "DSN=shop;Uid")
                .replace("Driver=SQLite3;Database=shop.sqlite", "DSN=file"));
    scene.properties.put("ODBCINI", names.toString());

    int exit =
        ClientProcess.start(
                scene,
                "INSERT INTO ch.events SELECT * FROM pg.orders UNION ALL SELECT * FROM maria.orders UNION ALL SELECT * FROM lite.orders")
            .waitFor();

    assertThat(exit).as(Files.readString(scene.folder().resolve("client.log"))).isZero();
    assertThat(scene.events("v")).containsExactly("lite ж", "maria ж", "pg ж");
  }

  @ParameterizedTest
  @Sources
  void anErrorAfterManyRowsIsNeverTheEnd(String source) throws Exception {
    String failing =
        source.endsWith("pg")
            ? "1 / (g - 30000)"
            : source.endsWith("lite")
                ? "abs(-9223372036854775807 - g / 30000)"
                : "9223372036854775807 + g DIV 30000";
    scene.source(
        source,
        "CREATE VIEW orders AS SELECT %s AS id FROM %s".formatted(failing, series(source, 40_000)));
    scene.createEvents("id Int64");

    assertThat(
            scene
                .connect()
                .error(
                    3006,
                    "INSERT INTO ch.events SELECT * FROM "
                        + source
                        + ".orders SETTINGS floe.batch_rows = 5000"))
        .contains("untouched");
    assertThat(scene.events("id")).isEmpty();
  }

  @ParameterizedTest
  @Sources({"pg", "maria", "mysql", "jdbc_pg", "jdbc_maria", "jdbc_mysql", "isolated_pg"})
  void aWrongPasswordIsNamedAndNotShown(String source) throws Exception {
    scene.source(source, "");
    scene.properties.putAll(
        Map.of(
            "DB_PASSWORD",
            "not-the-one",
            "MARIADB_PASSWORD",
            "not-the-one",
            "MYSQL_PASSWORD",
            "not-the-one"));

    assertThat(scene.connect().error(3004, "SELECT * FROM " + source + ".orders"))
        .contains(source)
        .doesNotContain("not-the-one");
  }

  @ParameterizedTest
  @Sources({"maria", "mysql", "generic_mysql", "jdbc_maria", "jdbc_mysql"})
  void aWideQueryKeepsEveryColumnsType(String source) throws Exception {
    List<String> types = List.of("timestamp NULL", "datetime", "year", "smallint");
    scene.source(
        source,
        "CREATE TABLE t (%s); INSERT INTO t VALUES (%s)"
            .formatted(
                IntStream.range(0, 600)
                    .mapToObj(n -> "c" + n + " " + types.get(n % 4))
                    .collect(joining(", ")),
                String.join(
                    ", ",
                    Collections.nCopies(
                        150, "'2024-01-01 10:00:00', '2024-01-01 10:00:00', 1987, -5"))));
    Client floe =
        scene.connect("  paris: { " + scene.block(source, "time_zone: Europe/Paris") + " }\n");
    String table = floe.row("SELECT * FROM paris.t");
    assertThat(floe.row("SELECT * FROM TABLE(floe.native_query('paris', 'SELECT * FROM t'))"))
        .isEqualTo(table);
    assertThat(ImmutableSet.copyOf(Lists.partition(Splitter.on('|').splitToList(table), 4)))
        .singleElement()
        .asString()
        .endsWith("1987, -5]");
  }

  @ParameterizedTest
  @Sources({"mysql", "isolated_mysql", "jdbc_mysql", "jdbc_maria"})
  void aQueryThatIsKilledAmongItsRowsIsNeverTheEnd(String source) throws Exception {
    scene.source(source, "CREATE TABLE many AS SELECT g FROM " + series(source, 2000));
    try (Statement statement = scene.connect().connection().createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT * FROM TABLE(floe.native_query('"
                    + source
                    + "', 'SELECT a.g FROM many a, many b, many c'))")) {
      scene.source(
          source,
          "KILL QUERY "
              + scene.source(
                  source,
                  "SELECT id FROM information_schema.processlist WHERE info LIKE '%many c%' AND id <> connection_id()"));
      assertThat(
              Client.refusal(
                      3006,
                      () -> {
                        while (rows.next()) {
                          assertThat(rows.getInt(1)).isPositive();
                        }
                      })
                  .getMessage())
          .contains("interrupted");
    }
  }
}
