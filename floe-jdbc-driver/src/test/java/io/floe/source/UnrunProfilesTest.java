package io.floe.source;

import static io.floe.testing.ScriptedDriver.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import com.google.common.base.Strings;
import io.floe.testing.Client;
import io.floe.testing.ResultColumns;
import io.floe.testing.SceneTest;
import io.floe.testing.ScriptedDriver;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The profiles whose servers cannot run here, on a scripted driver that describes and writes values
 * as their makers document. Alibaba Druid's parsers check their SQL.
 */
class UnrunProfilesTest extends SceneTest {
  private static final Map<String, String> PRODUCTS =
      Map.of(
          "sqlserver",
          "Microsoft SQL Server",
          "oracle",
          "Oracle",
          "db2",
          "DB2/400 SQL",
          "snowflake",
          "Snowflake",
          "access",
          "ACCESS");

  /** Its table's columns come next. */
  private ScriptedDriver driver(String profile) {
    return new ScriptedDriver(scene, PRODUCTS.get(profile))
        .info(92, 1)
        .info(16, profile.equals("access") ? "C:\\data\\shop" : "ERP")
        .ordersIn(profile.equals("access") ? NULL : "sales")
        .on("SET *")
        .on("ALTER SESSION *")
        .on("SELECT *SCHEMA*")
        .answers("sales");
  }

  /** Druid has no parser for Access. {@link EmbeddedDriversTest} runs its SQL. */
  private static void parse(String profile, List<String> statements) {
    if (!profile.equals("access")) {
      // Its parser for Snowflake has no ALTER SESSION.
      statements.stream()
          .filter(sql -> !profile.equals("snowflake") || sql.startsWith("SELECT"))
          .forEach(
              sql ->
                  assertThat(SQLUtils.parseStatements(sql, DbType.of(profile))).as(sql).hasSize(1));
    }
  }

  /** Each connection's zone is Paris, which must move a wall-clock time and no instant. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
 sqlserver | -6   | tinyint          | 3   | 0    | 255                                | UInt8                | 255                           |
 sqlserver | 3    | money            | 19  | 4    | -.5000                             | Decimal(19, 4)       | -0.5                          |
 sqlserver | 93   | datetime2        | 27  | 7    | 2024-03-04 10:11:12.1234567        | DateTime64(7, 'UTC') | 2024-03-04 09:11:12.1234567   |
 sqlserver | -155 | datetimeoffset   | 34  | 7    | 2024-03-04 10:11:12.1234567 +05:00 | DateTime64(7, 'UTC') | 2024-03-04 05:11:12.1234567   |
 sqlserver | -154 | time             | 16  | 7    | 10:11:12.1234567                   | String               | 10:11:12.1234567              |
 sqlserver | -11  | uniqueidentifier | 36  | 0    | A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11 | UUID               | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 |
 sqlserver | -9   | nvarchar         | 0   | 0    | é😀                                | String               | é😀                           |
 sqlserver | -152 | xml              | 0   | 0    | <a/>                               | String               | <a/>                          |
 sqlserver | -151 | geography        | 0   | 0    | POINT (1 2)                        | String               | POINT (1 2)                   | .ToString()
 sqlserver | -150 | sql_variant      | 8000| 0    | 1.000000000000000e-001             | Float64              | 0.1                           | SQL_VARIANT_PROPERTY
 oracle    | 8    | NUMBER           | 38  | 0    | 12345678901234567890123,0123456789 | Decimal(38, 10)      | 12345678901234567890123.0123456789 |
 oracle    | 6    | FLOAT            | 126 | 0    | .12345678901234567890123           | Decimal(38, 30)      | 0.12345678901234567890123     |
 oracle    | 3    | NUMBER           | 5   | -2   | 1234500                            | Int32                | 1234500                       |
 oracle    | 8    | BINARY_DOUBLE    | 15  | 0    | 0.1                                | Float64              | 0.1                           |
 oracle    | 93   | DATE             | 19  | 0    | 2024-03-04 10:11:12                | DateTime('UTC')      | 2024-03-04 09:11:12           | TO_CHAR
 oracle    | 93   | DATE             | 19  | 0    | -0044-03-15 10:11:12               | DateTime64(0, 'UTC') | rejected                      | SYYYY
 oracle    | 93   | TIMESTAMP(9) WITH TIME ZONE | 35 | 9 | 2024-03-04 10:11:12.123456789 | DateTime64(9, 'UTC') | 2024-03-04 10:11:12.123456789 | SYS_EXTRACT_UTC
 oracle    | -1   | SYS.XMLTYPE      | 0   | 0    | <a/>                               | String               | <a/>                          | XMLSERIALIZE
 db2       | -360 | DECFLOAT         | 34  | 0    | 1.234567890123456789012345678901234E+3 | Decimal(38, 30)  | 1234.567890123456789012345678901234 |
 db2       | -360 | DECFLOAT         | 34  | 0    | NaN                                | Decimal(38, 30)      | rejected                      |
 db2       | 93   | TIMESTAMP        | 32  | 12   | 2024-03-04-10.11.12.123456000000   | DateTime64(6, 'UTC') | 2024-03-04 09:11:12.123456    |
 db2       | 91   | DATE             | 10  | 0    | 2299-12-31                         | Date32               | 2299-12-31                    |
 db2       | -98  | BLOB             | 99  | 0    | abc                                | String               | abc                           |
 db2       | -350 | DBCLOB           | 99  | 0    | é😀                                | String               | é😀                           |
 snowflake | 3    | NUMBER           | 38  | 0    | 99999999999999999999999999999999999999 | Decimal(38, 0)   | 99999999999999999999999999999999999999 |
 snowflake | 93   | TIMESTAMP_NTZ    | 29  | 9    | 2024-03-04 10:11:12.123456789      | DateTime64(9, 'UTC') | 2024-03-04 09:11:12.123456789 |
 snowflake | 93   | TIMESTAMP_TZ     | 29  | 9    | 2024-03-04 10:11:12.123456789      | DateTime64(9, 'UTC') | 2024-03-04 10:11:12.123456789 |
 snowflake | 93   | TIMESTAMP_LTZ    | 29  | 9    | 2024-03-04 10:11:12.123456789 Z    | DateTime64(9, 'UTC') | 2024-03-04 10:11:12.123456789 |
 access    | 2    | CURRENCY         | 19  | 4    | 1234.5678                          | Decimal(19, 4)       | 1234.5678                     |
 access    | 4    | COUNTER          | 10  | 0    | -7                                 | Int32                | -7                            |
 access    | -7   | BIT              | 1   | 0    | 1                                  | Bool                 | true                          |
 access    | 93   | DATETIME         | 19  | 0    | 1968-02-29 13:14:15                | DateTime64(0, 'UTC') | 1968-02-29 12:14:15           |
 """)
  void aValueArrivesUnchanged(
      String profile,
      int code,
      String type,
      int size,
      int scale,
      String value,
      String target,
      String expected,
      String selection)
      throws Exception {
    ScriptedDriver driver =
        driver(profile).on("SELECT *").column("v", code, type, size, scale).row(value).row(NULL);
    scene.createEvents("v Nullable(" + target + ")");
    scene
        .connect(driver.connection("time_zone: Europe/Paris"))
        .update("INSERT INTO ch.events SELECT * FROM erp.orders SETTINGS floe.severity = 'reject'");
    assertThat(scene.events("v"))
        .isEqualTo(expected.equals("rejected") ? List.of(NULL) : List.of(expected, NULL));
    assertThat(driver.noted("execute")).last().asString().contains(Strings.nullToEmpty(selection));
    // Druid has neither a column's methods nor XMLSERIALIZE's CONTENT.
    if (!type.matches("geography|SYS.XMLTYPE")) {
      parse(profile, driver.noted("execute"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
 sqlserver | SELECT TOP (5) t.[id] FROM [sales].[orders] t         | CAST('2024-03-04T10:11:12' AS datetime)                 | '20240304'
 oracle    | FROM "sales"."orders" t) WHERE ROWNUM <= 5            | TO_DATE('2024-03-04 10:11:12', 'YYYY-MM-DD HH24:MI:SS') | '2024-03-04 00:00:00'
 db2       | t FETCH FIRST 5 ROWS ONLY FOR READ ONLY               | TIMESTAMP('2024-03-04-10.11.12')                        | DATE('2024-03-04')
 snowflake | FROM "sales"."orders" t LIMIT 5                       | TO_TIMESTAMP_NTZ('2024-03-04 10:11:12', 'YYYY           | TO_DATE('2024-03-04', 'YYYY-MM-DD')
 access    | SELECT TOP 5 t.[id] FROM [orders] t                   | #2024-03-04 10:11:12#                                   | #2024-03-04#
 """)
  void eachGetsItsOwnSql(String profile, String limit, String timestamp, String date)
      throws Exception {
    ScriptedDriver driver = driver(profile).on("SELECT *");
    for (int repeat = 0; repeat < 2; repeat++) {
      driver
          .column("id" + "2".repeat(repeat), Types.INTEGER, "integer", 10, 0)
          .column("ts" + "2".repeat(repeat), Types.TIMESTAMP, "timestamp", 26, 6)
          .column("d" + "2".repeat(repeat), Types.DATE, "date", 10, 0)
          .column("s" + "2".repeat(repeat), Types.VARCHAR, "varchar", 9, 0);
    }
    Client floe = scene.connect(driver.connection(""));
    Map<String, String> expected =
        Map.of(
            "SELECT id FROM erp.orders LIMIT 5",
            limit,
            "SELECT id FROM erp.orders WHERE ts >= TIMESTAMP '2024-03-04 10:11:12.5'",
            profile.equals("access") ? "#2024-03-04 10:11:11#" : timestamp,
            "SELECT id FROM erp.orders WHERE d >= DATE '2024-03-04' AND s = 'it''s' AND id IN (1, 2)",
            date,
            "SELECT id FROM erp.orders ORDER BY ts DESC, id LIMIT 5",
            profile.equals("access") ? "FROM" : "ORDER BY",
            "SELECT id, count(*), max(ts) FROM erp.orders GROUP BY id",
            profile.equals("access") ? "FROM" : "GROUP BY",
            "SELECT a.id FROM erp.orders a LEFT JOIN erp.orders b ON a.id = b.id2",
            profile.equals("access") ? "FROM" : "LEFT JOIN");
    for (Map.Entry<String, String> query : expected.entrySet()) {
      assertThat(floe.rows(query.getKey())).isEmpty();
      assertThat(driver.noted("execute"))
          .last()
          .asString()
          .as(query.getKey())
          .contains(query.getValue());
    }
    parse(profile, driver.noted("execute"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
 sqlserver | Regional=No   | SET TEXTSIZE 2147483647
 oracle    | FBS=1048576   | TIME_ZONE = '+00:00'
 db2       | DFT=5         | SYSIBM.SYSDUMMY1
 snowflake | Script=       | TIMEZONE = 'UTC'
 access    | ReadOnly=1    | FROM [orders]
 """)
  void eachSetsUpItsSessionAndSaysOnceThatItWasNeverRun(
      String profile, String option, String statement) throws Exception {
    ScriptedDriver driver = driver(profile).info(6, "libcwbodbc.so").on("SELECT *").answers("a");
    scene.createEvents("c String");
    Client floe = scene.connect(driver.connection(""));
    String copy = "INSERT INTO ch.events SELECT * FROM erp.orders";
    assertThat(floe.update(copy).warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9018", profile, "never been run");
    assertThat(floe.update(copy).warnings()).isEmpty();
    // The first login tells which options the second needs.
    assertThat(driver.noted("login"))
        .hasSize(profile.equals("snowflake") ? 1 : 2)
        .last()
        .asString()
        .contains(option);
    assertThat(driver.noted("execute")).anyMatch(sql -> sql.contains(statement));
  }

  @Test
  void accessHasKeysButNoCallForThem() throws Exception {
    ScriptedDriver driver =
        driver("access")
            .on("indexes")
            .answers(NULL, NULL, "orders", 0, NULL, "PrimaryKey", 3, 1, "c")
            .on("SELECT *")
            .answers("a");
    assertThat(
            ResultColumns.read(
                scene
                    .connect(driver.connection(""))
                    .connection()
                    .getMetaData()
                    .getPrimaryKeys(null, "erp", "orders"),
                "COLUMN_NAME"))
        .containsExactly("c");
  }

  @Test
  void aPaddedTextEqualsItsConstant() throws Exception {
    ScriptedDriver driver =
        driver("db2")
            .on("SELECT *")
            .column("c", Types.CHAR, "CHAR", 5, 0)
            .row("AB   ")
            .row("ab   ");
    assertThat(scene.connect(driver.connection("")).row("SELECT c FROM erp.orders WHERE c = 'AB'"))
        .isEqualTo("AB   ");
  }
}
