package io.floe.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.sandbox.proxy.FaultProxy;
import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An entity's rules, from the file to the target. */
public class ContractTest extends SceneTest {
  private static final String BY_NAME = "INSERT INTO ch.events BY NAME SELECT * FROM lite.orders";
  private static final String REJECT = "policy: { severity: reject }, ";

  /** Such as {@code 1 not_null:id cast_error:id}, for each rejected row of the last run. */
  public static List<String> errors(Client floe) throws SQLException {
    return floe
        .rows(
            "SELECT row_index, errors FROM floe.rejected WHERE run_id = (SELECT run_id FROM"
                + " floe.last_run)")
        .stream()
        .map(
            row ->
                row.replaceAll(
                        "\\{\"rule\":\"(\\w+)\",\"column\":\"?([^\"]*?)\"?,\"(source|message)[^}]*}[,\\]]",
                        " $1:$2")
                    .replace("|[", "")
                    .replace(":null", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          time     | Time                  | 9:05                        | 09:05:00                   | success
          time     | Time64(3)             | 10:11:12.5                  | 10:11:12.500               | success
          time     | Time64(3)             | 10:11:12.0005               | 10:11:12.000               | success_with_warnings
          time     | Time                  | 24:00:00                    |                            | rejected
          string   | Time64(6)             | -100:00:00.000001           | -100:00:00.000001          | success
          string   | Time                  | 1000:00:00                  |                            | rejected
          time     | String                | 10:11                       | 10:11:00                   | success
          string   | FixedString(2)        | é                           | é                          | success
          string   | FixedString(2)        | éa                          |                            | rejected
          datetime | DateTime('UTC')       | 2024-02-09T10:11:12.9+01:00 | 2024-02-09 09:11:12        | success_with_warnings
          float64  | Float32               | 0.123456789012              | 0.12345679                 | success_with_warnings
          date     | DateTime('UTC')       | 2024-2-9                    | 2024-02-09 00:00:00        | success
          uint8    | Int64                 | 256                         |                            | rejected
          """)
  void aValueFitsBothItsTypes(
      String declared, String target, String text, String stored, String status) throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.events (v " + target + ") ENGINE = MergeTree ORDER BY tuple()");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                REJECT
                    + "schema: { primary_key: [v], columns: [{ name: v, type: "
                    + declared
                    + " }] }"));
    String insert = "INSERT INTO ch.events VALUES ('" + text + "')";

    floe.update(insert);

    assertThat(scene.events("*")).isEqualTo(Stream.ofNullable(stored).toList());
    assertThat(floe.row("SELECT status FROM floe.last_run")).isEqualTo(status);
    assertThat(floe.update(insert).count()).as("its key is found in the target").isZero();
  }

  @Test
  void aLiteralWithAnExponentKeepsItsDigits() throws Exception {
    scene.createEvents("id Int64, v Float64");
    Client floe = scene.connect(Scene.entity("", REJECT));

    floe.update(
        "INSERT INTO ch.events VALUES (9007199254740993e0, 1e0), (1, 1e400), (2, 1e-400), (3, 1e999999)");

    assertThat(scene.events("*")).containsExactly("9007199254740993|1");
  }

  @Test
  void trimThenNullValuesThenTheCast() throws Exception {
    scene.sqlite(
        "CREATE TABLE orders (id TEXT, n TEXT, s TEXT); INSERT INTO orders VALUES (' 1', char(160)"
            + " || 'N/A ', ' N/A'), ('2', 'x', 'N/A'), ('x', '3', '')");
    scene.createEvents("id Int64, n Nullable(Int64), s Nullable(String)");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                REJECT
                    + "source: { cast_mode: coerce, options: { null_values: [N/A] } }, schema: {"
                    + " columns: [{ name: id, type: int64, trim: true }, { name: n, type: int64,"
                    + " trim: true }] }"));

    floe.update(BY_NAME);

    assertThat(scene.events("*")).containsExactly("1|\\N| N/A", "2|\\N|\\N");
    assertThat(errors(floe)).containsExactly("2 not_null:id");
  }

  @Test
  void checksSeeTheCastRowAndFailOnFalseOrOnAnError() throws Exception {
    scene.createEvents(
        "id UInt8, amount Nullable(Decimal(9, 2)), date Date, note String DEFAULT ''");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                REJECT
                    + """
                    schema: { checks: [{ name: positive, expression: "AMOUNT > 0 -- cents" }, { name: share, expression: "200 / id >= 1" },
                        { name: recent, expression: "EXTRACT(YEAR FROM date) >= 2020", severity: warn }] }\
                    """));

    floe.update(
        "INSERT INTO ch.events (id, amount, date) VALUES (200, '0.01', '2019-01-01'), (0, NULL,"
            + " '2024-01-01'), (201, 0, '2024-01-01'), (1, NULL, '2024-01-01')");

    assertThat(scene.events("id")).containsExactly("1", "200");
    assertThat(errors(floe)).containsExactly("1 share", "2 positive share");
    assertThat(
            floe.rows("SELECT rule_name, column_name, severity, violations FROM floe.violations"))
        .containsExactly("positive|null|reject|1", "share|null|reject|2", "recent|null|warn|1");
    assertThat(floe.error(2002, "INSERT INTO ch.events (id, date) VALUES (1, '2024-01-01')"))
        .contains("check positive", "AMOUNT", "id, date");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2002 | id + 1
          2002 | sum(id) > 0
          2002 | id IN (SELECT id FROM ch.events)
          2001 | id > 0) OR (TRUE
          2001 | id > ?
          """)
  void aCheckIsOneConditionOnOneRow(int code, String expression) throws Exception {
    scene.createEvents("id Int64");
    assertThat(
            scene
                .connect(
                    Scene.entity(
                        "",
                        "schema: { checks: [{ name: odd, expression: '" + expression + "' }] }"))
                .error(code, "INSERT INTO ch.events VALUES (1)"))
        .contains("check odd");
  }

  @Test
  void aRatioIsJudgedAtTheEndAndARowLimitAtOnce() throws Exception {
    scene.createEvents("id Int64");
    Client floe =
        scene.connect(
            Scene.entity(
                "", "policy: { severity: reject, max_rejected_rows: 2, max_rejected_ratio: 0.5 }"));
    floe.update("SET floe.batch_rows = 1");

    assertThat(floe.update("INSERT INTO ch.events VALUES (NULL), (NULL), (1), (2)").count())
        .isEqualTo(2);
    assertThat(floe.error(4001, "INSERT INTO ch.events VALUES (3), (NULL), (NULL)"))
        .contains("max_rejected_ratio", "untouched");
    assertThat(
            floe.error(
                4001, "INSERT INTO ch.events VALUES (NULL), (NULL), (NULL), (4), (5), (6), (7)"))
        .contains("max_rejected_rows");
    assertThat(floe.row("SELECT rows_total, rejected_total FROM floe.last_run")).isEqualTo("3|3");
    assertThat(scene.events("*")).containsExactly("1", "2");
  }

  @Test
  void byNameFindsSourcesAndNormalisedNamesAndReadsNoExtraColumn() throws Exception {
    scene.sqlite(
        "CREATE TABLE orders (unread TEXT, \"Unit Price\" TEXT, \"Order No\" TEXT, id TEXT); INSERT"
            + " INTO orders VALUES ('x', '5', '1', 'a'), ('x', '6', 'two', 'b')");
    scene.createEvents(
        "id Int64, unit_price Int64, note Nullable(String) DEFAULT 'unused', origin String DEFAULT"
            + " 'erp'");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                REJECT
                    + """
                    schema: { normalize_columns: { enabled: true }, columns: [{ name: id, type: int64, source: Order No }, { name: UnitPrice, type: int64 }, { name: note, type: string }] }\
                    """));

    assertThat(floe.update(BY_NAME).warnings())
        .anyMatch(warning -> warning.matches("FLOE-9007.*lacks note.*"));

    assertThat(scene.events("*")).containsExactly("1|5|\\N|erp");
    assertThat(floe.row("SELECT row_data, errors FROM floe.rejected"))
        .startsWith("{\"unit_price\":\"6\",\"id\":\"two\"}|")
        .contains("\"column\":\"id\",\"source\":\"Order No\"");
    assertThat(floe.plan(BY_NAME)).doesNotContain("unread");
    assertThat(
            floe.error(
                2004, "INSERT INTO ch.events BY NAME SELECT 1 AS order_no, 2 AS \"Order-No\""))
        .contains("order_no and Order-No");
    assertThat(floe.error(2004, "INSERT INTO ch.events BY NAME SELECT 1 AS other"))
        .contains("finds no column");
    assertThat(floe.error(2002, "INSERT INTO ch.events BY NAME VALUES (1)")).contains("no names");
  }

  @Test
  void byNamePrefersTheExactNameAndKeepsToAList() throws Exception {
    scene.createEvents("a Int64 DEFAULT 0, A Int64 DEFAULT 0, name Int64 DEFAULT 0");
    Client floe = scene.connect();

    floe.update("INSERT INTO ch.events BY NAME SELECT 1 AS A, 2 AS NAME ORDER BY name");
    floe.update("INSERT INTO ch.events (a) BY NAME (SELECT 3 AS a, 4 AS name)");

    assertThat(scene.events("*")).containsExactly("0|1|2", "3|0|0");
  }

  @Test
  void aForbiddenMismatchAbortsUnlessTheSeverityIsWarn() throws Exception {
    scene.createEvents("id Int64, note Nullable(String)");
    Client floe =
        scene.connect(
            Scene.entity(
                "",
                REJECT
                    + "schema: { mismatch: { missing_columns: reject_file }, columns: [{ name:"
                    + " note, type: string }] }"));
    String insert = "INSERT INTO ch.events BY NAME SELECT 1 AS id";

    assertThat(floe.error(4001, insert)).contains("lacks note", "schema_mismatch");
    assertThat(floe.row("SELECT status, rows_total, errors_total FROM floe.last_run"))
        .isEqualTo("aborted|0|1");
    floe.update(insert + " SETTINGS floe.severity = warn");
    assertThat(floe.row("SELECT status, warnings_total FROM floe.last_run"))
        .isEqualTo("success_with_warnings|1");
    floe.update("INSERT INTO ch.events (id) SELECT 2");
    assertThat(scene.events("*")).containsExactly("1|\\N", "2|\\N");
  }

  @Test
  void aDryRunChecksAndRecordsButWritesNothing() throws Exception {
    scene.createEvents("id Int64, email String");
    scene.clickHouse("INSERT INTO $db.events VALUES (1, 'old')");
    FaultProxy proxy = scene.proxy();
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));
    String insert = "INSERT INTO ch.events VALUES (1, 'a'), (2, 'b') SETTINGS floe.load_key = 'k'";

    assertThat(floe.update(insert + ", floe.dry_run = true").warnings())
        .anyMatch(warning -> warning.startsWith("FLOE-9009"));

    assertThat(floe.row("SELECT status, target_state, dry_run, accepted_total FROM floe.last_run"))
        .isEqualTo("rejected|untouched|true|1");
    assertThat(floe.row("SELECT dry_run, row_index FROM floe.rejected")).isEqualTo("true|0");
    assertThat(proxy.requests())
        .noneMatch(
            request -> request.contains("INSERT INTO") || request.contains("CREATE TABLE IF"));
    assertThat(floe.update(insert).count()).isOne();
  }

  @Test
  void aContractHoldsThroughAnotherConnectionToTheSameTable() throws Exception {
    scene.createEvents("id Int64, email Nullable(String)");
    Client floe =
        scene.connect(
            "  other: { clickhouse: { url: \"${CH_URL}\", credentials: warehouse } }\n"
                + Scene.EVENTS.formatted("reject"));

    assertThat(
            floe.update("INSERT INTO other.%s.events VALUES (1, NULL)".formatted(scene.name))
                .count())
        .isZero();
  }
}
