package io.floe.jdbc;

import static io.floe.testing.ResultColumns.read;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import io.floe.testing.Client;
import io.floe.testing.ResultColumns;
import io.floe.testing.SceneTest;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What DatabaseMetaData lists, and that what it claims is so. */
class MetaDataTest extends SceneTest {
  /** The arguments of each function that does not take one number or one text. */
  private static final Map<String, String> ARGUMENTS =
      ImmutableMap.<String, String>builder()
          .put("ATAN2|MOD|POWER|ROUND|TRUNCATE|IFNULL", "7, 2")
          .put("PI|RAND|CURDATE|CURTIME|NOW", "")
          .put("CHAR|SPACE", "65")
          .put("CONCAT|DIFFERENCE|LOCATE", "'a', 'b'")
          .put("LEFT|RIGHT|REPEAT", "'abc', 2")
          .put("INSERT", "'abc', 1, 1, 'x'")
          .put("REPLACE", "'abc', 'a', 'x'")
          .put("SUBSTRING", "'abc', 1, 2")
          .put("TIMESTAMPADD", "SQL_TSI_DAY, 1, {ts '2024-01-31 10:00:00'}")
          .put(
              "TIMESTAMPDIFF",
              "SQL_TSI_DAY, {ts '2024-01-31 10:00:00'}, {ts '2024-02-01 10:00:00'}")
          .buildOrThrow();

  private DatabaseMetaData metadata() throws Exception {
    return scene.connect().connection().getMetaData();
  }

  @Test
  void tablesAndViewsAreFoundByPattern() throws Exception {
    scene.postgres(
        "CREATE TABLE a_b (id bigint); CREATE TABLE axb (other text); CREATE VIEW aa AS SELECT 1 AS one");
    DatabaseMetaData metadata = metadata();

    assertThat(read(metadata.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("ch", "floe", "lite", "pg");
    assertThat(read(metadata.getTables(null, "pg", "%", null), "TABLE_TYPE", "TABLE_NAME"))
        .containsExactly("TABLE|a_b", "TABLE|axb", "VIEW|aa");
    assertThat(read(metadata.getTables("", "pg", "a_b", null), "TABLE_NAME"))
        .containsExactly("a_b", "axb");
    assertThat(
            read(
                metadata.getTables(null, "pg", "a" + metadata.getSearchStringEscape() + "_b", null),
                "TABLE_NAME"))
        .containsExactly("a_b");
    assertThat(read(metadata.getTables(null, "floe", null, null), "TABLE_NAME"))
        .containsExactly("last_run", "outstanding", "rejected", "runs", "settings", "violations");
    assertThat(read(metadata.getTables("shop", "pg", "%", null), "TABLE_NAME")).isEmpty();
    assertThat(read(metadata.getSchemas("shop", null), "TABLE_SCHEM")).isEmpty();
    assertThat(read(metadata.getCatalogs(), "TABLE_CAT")).isEmpty();
    assertThat(read(metadata.getTableTypes(), "TABLE_TYPE")).containsExactly("TABLE", "VIEW");
  }

  @Test
  void aDatabaseThatIsDownFailsOnlyACallThatNamesIt() throws Exception {
    scene.postgres("CREATE VIEW v AS SELECT 1 AS one");
    DatabaseMetaData metadata = metadata();

    assertThat(read(metadata.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("v");
    assertThat(Client.messages(metadata.getConnection().getWarnings()))
        .singleElement()
        .asString()
        .contains("lite is left out");
    Client.refusal(3003, () -> metadata.getTables(null, "lite", "%", null));
  }

  @Test
  void columnsAreListedAsAQueryGivesThem() throws Exception {
    scene.createEvents(
        "u8 UInt8, u32 UInt32, u64 UInt64, n Nullable(Decimal(12, 2)), s String, ts DateTime64(6, 'UTC')");
    scene.clickHouse(
        "INSERT INTO $db.events VALUES (255, 4294967295, 18446744073709551615, 1, '', 0)");
    Connection connection = scene.connect().connection();
    List<String> expected =
        List.of(
            "u8|SMALLINT|5|0|0",
            "u32|BIGINT|19|0|0",
            "u64|DECIMAL|20|0|0",
            "n|DECIMAL|12|2|1",
            "s|VARCHAR|2147483647|0|0",
            "ts|TIMESTAMP|26|6|0");

    assertThat(
            read(
                connection.getMetaData().getColumns(null, "ch", "events", null),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "NULLABLE"))
        .isEqualTo(expected);
    assertThat(
            read(
                connection.getMetaData().getColumns(null, "ch", "events", "%s"),
                "COLUMN_NAME",
                "ORDINAL_POSITION"))
        .containsExactly("s|5", "ts|6");
    try (PreparedStatement select = connection.prepareStatement("SELECT * FROM ch.events")) {
      assertThat(ResultColumns.shape(select.getMetaData())).isEqualTo(expected);
      ResultSet row = select.executeQuery();
      assertThat(ResultColumns.shape(row.getMetaData())).isEqualTo(expected);
      assertThat(row.next()).isTrue();
      assertThat(List.of(row.getObject(1), row.getObject(2), row.getObject(3)))
          .containsExactly(255, 4294967295L, new BigDecimal("18446744073709551615"));
    }
  }

  @Test
  void keysDefaultsAndCommentsAreTheDatabasesOwn() throws Exception {
    scene.postgres(
        """
     CREATE TABLE t (a int, b int DEFAULT 7, c int GENERATED ALWAYS AS (a + 1) STORED, PRIMARY KEY (b, a));
     COMMENT ON TABLE t IS 'Orders'; COMMENT ON COLUMN t.a IS 'Größe'
     """);
    scene.sqlite(
        "CREATE TABLE t (a int, b int DEFAULT 7, c int GENERATED ALWAYS AS (a + 1), PRIMARY KEY (b, a))");
    scene.clickHouse(
        "CREATE TABLE $db.t (a Int32 COMMENT 'Größe', b Int32 DEFAULT 7, c Int32 MATERIALIZED a + 1) ENGINE = MergeTree ORDER BY (b, a) COMMENT 'Orders'");
    DatabaseMetaData metadata = metadata();

    assertThat(
            read(metadata.getPrimaryKeys(null, null, "t"), "TABLE_SCHEM", "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("ch|a|2", "ch|b|1", "lite|a|2", "lite|b|1", "pg|a|2", "pg|b|1");
    assertThat(read(metadata.getPrimaryKeys(null, "pg", "_"), "COLUMN_NAME")).isEmpty();
    assertThat(read(metadata.getTables(null, null, "t", null), "REMARKS"))
        .containsExactly("Orders", "null", "Orders");
    assertThat(read(metadata.getColumns(null, null, "t", "a"), "REMARKS", "COLUMN_DEF"))
        .containsExactly("Größe|null", "null|null", "Größe|null");
    assertThat(read(metadata.getColumns(null, null, "t", "b"), "COLUMN_DEF", "IS_GENERATEDCOLUMN"))
        .containsExactly("7|NO", "7|NO", "7|NO");
    assertThat(read(metadata.getColumns(null, null, "t", "c"), "IS_GENERATEDCOLUMN"))
        .containsExactly("YES", "YES", "YES");
  }

  /** Describing any of the views fails, so each one that was described shows as a warning. */
  @Test
  void ofTwoThousandTablesOnlyThoseAskedForAreDescribed() throws Exception {
    scene.sqlite(
        IntStream.range(1, 2000)
            .mapToObj(i -> "CREATE VIEW v" + i + " AS SELECT id FROM gone;\n")
            .collect(joining("", "BEGIN; CREATE TABLE v100x (id int PRIMARY KEY);\n", "COMMIT;")));
    DatabaseMetaData metadata = metadata();

    assertThat(read(metadata.getTables(null, "lite", "%", null), "TABLE_NAME")).hasSize(2000);
    assertThat(read(metadata.getColumns(null, "lite", "v100x", "%"), "COLUMN_NAME"))
        .containsExactly("id");
    assertThat(Client.messages(metadata.getConnection().getWarnings())).isEmpty();

    assertThat(read(metadata.getColumns(null, "lite", "v100%", "%"), "TABLE_NAME"))
        .containsExactly("v100x");
    assertThat(Client.messages(metadata.getConnection().getWarnings()))
        .hasSize(11)
        .allMatch(warning -> warning.contains("The table lite.v100"));
    assertThat(
            Client.refusal(3006, () -> metadata.getColumns(null, "lite", "v7", "%")).getMessage())
        .contains("gone");
  }

  @Test
  void everyListedTypeCanBeWrittenAndCastTo() throws Exception {
    Connection connection = scene.connect().connection();
    Map<String, String> literals =
        Map.of("BOOLEAN", "TRUE", "DATE", "2024-02-29", "TIMESTAMP", "2024-02-29 10:00:00");
    List<Integer> listed = new ArrayList<>();
    try (ResultSet types = connection.getMetaData().getTypeInfo();
        Statement statement = connection.createStatement()) {
      while (types.next()) {
        String name = types.getString("TYPE_NAME");
        String literal =
            Strings.nullToEmpty(types.getString("LITERAL_PREFIX"))
                + literals.getOrDefault(name, "10")
                + Strings.nullToEmpty(types.getString("LITERAL_SUFFIX"));
        ResultSetMetaData cast =
            statement.executeQuery("SELECT CAST(" + literal + " AS " + name + ")").getMetaData();

        assertThat(cast.getColumnTypeName(1)).isEqualTo(name);
        assertThat(types.getObject("DATA_TYPE")).isEqualTo(cast.getColumnType(1));
        listed.add(types.getInt("DATA_TYPE"));
      }
    }
    assertThat(listed).hasSize(12).isSorted();
  }

  @Test
  void everyListedFunctionRuns() throws Exception {
    Client floe = scene.connect();
    DatabaseMetaData metadata = floe.connection().getMetaData();
    Map<String, String> usualArguments =
        Map.of(
            metadata.getNumericFunctions(),
            "1",
            metadata.getStringFunctions(),
            "'a'",
            metadata.getSystemFunctions(),
            "",
            metadata.getTimeDateFunctions(),
            "{ts '2024-01-31 10:00:00'}");
    for (Map.Entry<String, String> family : usualArguments.entrySet()) {
      for (String function : Splitter.on(',').split(family.getKey())) {
        String arguments =
            ARGUMENTS.keySet().stream()
                .filter(function::matches)
                .findFirst()
                .map(ARGUMENTS::get)
                .orElse(family.getValue());

        assertThat(floe.row("SELECT {fn " + function + "(" + arguments + ")} "))
            .as(function)
            .isNotEqualTo("null");
      }
    }
  }

  @Test
  void theClaimedSqlRuns() throws Exception {
    scene.sqlite("CREATE TABLE t (id int); INSERT INTO t VALUES (1), (2), (NULL)");
    Client floe = scene.connect();
    DatabaseMetaData metadata = floe.connection().getMetaData();

    assertThat(metadata.nullsAreSortedAtEnd()).isTrue();
    assertThat(floe.rows("SELECT id FROM lite.t ORDER BY id DESC"))
        .containsExactly("2", "1", "null");
    assertThat(metadata.supportsSubqueriesInQuantifieds()).isTrue();
    assertThat(floe.rows("SELECT id FROM lite.t WHERE id > ANY (SELECT id FROM lite.t)"))
        .containsExactly("2");
    assertThat(metadata.supportsCorrelatedSubqueries() && metadata.supportsSubqueriesInExists())
        .isTrue();
    assertThat(
            floe.rows(
                "SELECT id FROM lite.t WHERE EXISTS (SELECT 1 FROM lite.t u WHERE u.id = t.id + 1)"))
        .containsExactly("1");
    assertThat(metadata.supportsFullOuterJoins()).isTrue();
    assertThat(floe.row("SELECT count(*) FROM lite.t FULL JOIN lite.t u ON u.id = t.id"))
        .isEqualTo("4");
    assertThat(metadata.supportsConvert(Types.VARCHAR, Types.INTEGER)).isTrue();
    assertThat(
            floe.row(
                "SELECT {fn CONVERT('7', SQL_INTEGER)} + 1, {d '2024-02-29'}, {ts '2024-02-29 10:00:00.000001'}"))
        .isEqualTo("8|2024-02-29|2024-02-29 10:00:00.000001");
    floe.refuses(5004, " ".repeat(metadata.getMaxStatementLength()) + "x");
  }

  @Test
  void proceduresAndFunctionsAreListedWithTheirColumns() throws Exception {
    DatabaseMetaData metadata = metadata();

    assertThat(
            read(
                metadata.getProcedures(null, null, "%"),
                "PROCEDURE_SCHEM",
                "PROCEDURE_NAME",
                "PROCEDURE_TYPE"))
        .containsExactly(
            "floe|diagnose|2",
            "floe|draft_contract|2",
            "floe|import_ledger|1",
            "floe|native_execute|1",
            "floe|purge|1",
            "floe|recover|2",
            "floe|refresh|1",
            "floe|replay|2",
            "floe|run|2",
            "floe|verify|2");
    assertThat(read(metadata.getProcedures(null, "pg", "%"), "PROCEDURE_NAME")).isEmpty();
    assertThat(
            read(
                metadata.getProcedureColumns(null, "floe", "run", "%"),
                "COLUMN_NAME",
                "COLUMN_TYPE",
                "TYPE_NAME",
                "ORDINAL_POSITION"))
        .startsWith("entity|1|VARCHAR|1", "run_id|3|VARCHAR|1")
        .contains("started_at|3|TIMESTAMP|16");
    assertThat(read(metadata.getFunctions(null, "floe", null), "FUNCTION_NAME", "FUNCTION_TYPE"))
        .containsExactly("native_query|2");
    assertThat(read(metadata.getFunctionColumns(null, null, "native\\_query", null), "COLUMN_NAME"))
        .containsExactly("connection", "sql");
  }

  @Test
  void theListedRoutinesRunAsTheyAreDescribed() throws Exception {
    scene.sqlite("CREATE TABLE t (id int); INSERT INTO t VALUES (7)");
    Connection connection = scene.connect().connection();
    PreparedStatement execute = connection.prepareCall("{call floe.native_execute(?, ?)}");
    execute.setString(1, "ch");
    execute.setString(2, "CREATE TABLE made (id Int64) ENGINE = Memory");
    PreparedStatement query =
        connection.prepareStatement("SELECT * FROM TABLE(floe.native_query('lite', ?))");

    assertThat(List.of(execute.execute(), connection.prepareCall("{call floe.refresh}").execute()))
        .containsOnly(false);
    assertThat(read(connection.getMetaData().getTables(null, "ch", "%", null), "TABLE_NAME"))
        .containsExactly("made");
    assertThat(query.getMetaData()).isNull();
    query.setString(1, "SELECT id FROM t");
    assertThat(query.getMetaData().getColumnLabel(1)).isEqualTo("id");
    assertThat(read(query.executeQuery(), "id")).containsExactly("7");
  }
}
