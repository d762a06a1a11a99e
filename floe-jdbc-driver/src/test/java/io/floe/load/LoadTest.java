package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class LoadTest extends SceneTest {
  public static final String ORDERS =
      """
      CREATE TABLE orders (id bigint, status text, email text, amount numeric(12,2), created_at timestamp);
      INSERT INTO orders VALUES
        (1, 'pending', 'ada@example.com', 10.5, '2024-03-31 02:30:00.000001'),
        (2, 'pending', NULL, 1.25, '2024-01-01 00:00:00'),
        (1, 'pending', 'bob@example.com', 2.25, '2024-01-01 00:00:00'),
        (4, 'pending', 'cy@example.com', 10000.25, '2024-01-01 00:00:00'),
        (5, 'paid', 'di@example.com', 3.25, '2024-01-01 00:00:00'),
        (6, 'pending', 'zoë😀@example.com', -0.01, '1999-12-31 23:59:59.999999');
      """;
  public static final String COLUMNS =
      "id Int64, email Nullable(String), amount Nullable(Decimal(6, 2)), created_at DateTime64(6,"
          + " 'UTC')";
  public static final List<String> GOOD =
      List.of(
          "1|ada@example.com|10.5|2024-03-31 02:30:00.000001",
          "6|zoë😀@example.com|-0.01|1999-12-31 23:59:59.999999");
  private static final String OUTCOME =
      "SELECT status, target_state, rows_total, accepted_total, rejected_total, warnings_total,"
          + " errors_total FROM floe.last_run";

  public static String load(String source) {
    return "INSERT INTO ch.events SELECT id, email, amount, created_at FROM "
        + source
        + ".orders WHERE status = 'pending'";
  }

  private Client orders(String source, String severity) throws Exception {
    scene.source(source, ORDERS);
    scene.createEvents(COLUMNS);
    return scene.connect(Scene.EVENTS.formatted(severity));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "lite"})
  void goodRowsLandAndBadRowsAreKeptWithTheirReasons(String source) throws Exception {
    Client floe = orders(source, "reject");

    Client.Update update = floe.update(load(source));

    assertThat(update.count()).isEqualTo(2);
    assertThat(update.warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9004", "3 of 5 rows", floe.row("SELECT run_id FROM floe.last_run"));
    assertThat(scene.events("*")).isEqualTo(GOOD);
    assertThat(scene.clickHouseTables()).containsExactly("events");
    assertThat(floe.row(OUTCOME)).isEqualTo("rejected|published|5|2|3|0|3");
    Client other = scene.connect();
    assertThat(other.rows("SELECT entity, target, dry_run, row_index, errors FROM floe.rejected"))
        .containsExactly(
            "events|ch.events|false|1|[{\"rule\":\"not_null\",\"column\":\"email\",\"message\":\"required"
                + " value missing\"}]",
            "events|ch.events|false|2|[{\"rule\":\"unique\",\"column\":\"id\",\"message\":\"duplicate"
                + " value\"}]",
            "events|ch.events|false|3|[{\"rule\":\"cast_error\",\"column\":\"amount\",\"message\":\"invalid"
                + " value for target type\",\"reason\":\"out of range for Decimal(6, 2)\"}]");
    assertThat(other.row("SELECT row_data FROM floe.rejected WHERE row_index = 1"))
        .isEqualTo(
            "{\"id\":\"2\",\"email\":null,\"amount\":\"1.25\",\"created_at\":\"2024-01-01"
                + " 00:00:00\"}");
    assertThat(other.rows("SELECT * FROM floe.runs"))
        .isEqualTo(floe.rows("SELECT * FROM floe.last_run"));
    assertThat(other.rows("SELECT * FROM floe.last_run")).isEmpty();
  }

  @Test
  void abortLeavesTheTargetAsItWasAndNamesNoValue() throws Exception {
    Client floe = orders("pg", "reject");
    floe.update("SET floe.severity = 'abort'");

    SQLException error = floe.refuses(4001, load("pg"));

    assertThat(error.getMessage())
        .contains(
            floe.row("SELECT run_id FROM floe.last_run"),
            "untouched",
            "not_null(email)",
            "unique(id)",
            "cast_error(amount)")
        .doesNotContain("example.com", "10000");
    assertThat(scene.events("*")).isEmpty();
    assertThat(floe.row(OUTCOME)).isEqualTo("aborted|untouched|5|0|3|0|3");
    assertThat(floe.row("SELECT error FROM floe.runs")).isEqualTo(error.getMessage());
    assertThat(floe.rows("SELECT row_index FROM floe.rejected")).containsExactly("1", "2", "3");
    floe.update("RESET floe.severity");
    assertThat(floe.update(load("pg")).count()).isEqualTo(2);
  }

  @Test
  void abortInALaterBatchTakesBackTheEarlierOnes() throws Exception {
    scene.postgres(
        "CREATE VIEW orders AS SELECT nullif(generate_series(1, 9000000000), 5500) AS id");
    scene.createEvents("id Int64");
    Client floe = scene.connect();
    floe.update("SET floe.batch_rows = 1000");

    floe.refuses(4001, "INSERT INTO ch.events SELECT id FROM pg.orders");

    assertThat(floe.row("SELECT entity, severity, rows_total FROM floe.last_run"))
        .isEqualTo("ch.events|abort|6000");
    assertThat(scene.events("*")).isEmpty();
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  @Test
  void warnLoadsEveryRowThatTheTargetCanHold() throws Exception {
    Client floe = orders("pg", "warn");

    assertThat(floe.update(load("pg")).warnings())
        .singleElement()
        .asString()
        .contains("FLOE-9005", "unique(id) in 1 row");
    assertThat(scene.events("id, amount"))
        .containsExactly("1|2.25", "1|10.5", "2|1.25", "4|\\N", "6|-0.01");
    assertThat(floe.row(OUTCOME)).isEqualTo("success_with_warnings|published|5|5|0|3|0");

    floe.update(
        "INSERT INTO ch.events SELECT id + 10, email, amount, CAST(NULL AS TIMESTAMP) FROM"
            + " pg.orders WHERE id = 5");
    assertThat(floe.row(OUTCOME)).isEqualTo("rejected|published|1|0|1|0|1");
  }

  @Test
  void keysAreCheckedAcrossBatchesAndAgainstTheTarget() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g % 150000 AS id, 'a' AS email FROM generate_series(1,"
            + " 200000) g");
    scene.createEvents("id Int64, email String");
    scene.clickHouse("INSERT INTO $db.events VALUES (7, 'old'), (140000, 'old'), (999999, 'old')");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));

    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM pg.orders").count())
        .isEqualTo(149_998);

    assertThat(scene.events("count(), uniqExact(id)")).containsExactly("150001|150001");
    assertThat(floe.rows("SELECT row_index FROM floe.rejected ORDER BY row_index LIMIT 3"))
        .containsExactly("6", "139999", "150000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          string   | String                           | ''                      | ' '
          string   | LowCardinality(Nullable(String)) | 'é'                     | 'É'
          uint64   | UInt64                           | '18446744073709551615'  | '1'
          int8     | Nullable(Int8)                   | '-1'                    | '1'
          decimal  | Decimal(50, 2)                   | '1.5'                   | '1.51'
          float64  | Float64                          | 'nan'                   | '0'
          boolean  | Bool                             | 'true'                  | 'false'
          date     | Date                             | '2024-01-01'            | '2024-01-02'
          datetime | DateTime('Asia/Tokyo')           | '2024-01-01 00:00:00'   | '2024-01-01 09:00:00'
          datetime | DateTime64(2, 'UTC')             | '2024-01-01 00:00:00.5' | '2024-01-01 00:00:00'
          datetime | DateTime64(8, 'UTC')             | '2290-01-01 00:00:00.5' | '2290-01-01 00:00:00'
          """)
  void aKeyOfAnyTypeIsFoundInTheTarget(String declared, String type, String taken, String fresh)
      throws Exception {
    scene.createEvents("row " + type + ", key0 Int8");
    Client floe =
        scene.connect(
            """
            entities:
              - name: events
                sink: { accepted: { clickhouse: { connection: ch, table: events } } }
                policy: { severity: reject }
                schema:
                  unique_keys: [[row], [key0, row]]
                  columns: [{ name: row, type: %s }, { name: key0, type: int8 }]
            """
                .formatted(declared));
    floe.update("INSERT INTO ch.events SELECT " + taken + ", 1");

    assertThat(
            floe.update("INSERT INTO ch.events VALUES (%s, 1), (%s, 1)".formatted(fresh, taken))
                .warnings())
        .singleElement()
        .asString()
        .contains("unique(row) in 1 row", "unique([key0,row]) in 1 row");
    assertThat(floe.rows("SELECT row_index FROM floe.rejected")).containsExactly("1");
  }

  @Test
  void anUnlistedColumnTakesItsDefaultUnlessTheEntityDeclaresIt() throws Exception {
    scene.createEvents(
        "note Nullable(String) DEFAULT 'unused', twice Int64 MATERIALIZED id * 2, origin String"
            + " DEFAULT 'erp', tags Array(String), id Int64");
    Client floe =
        scene.connect(
            """
            entities:
              - name: events
                sink: { accepted: { clickhouse: { connection: ch, table: EVENTS } } }
                schema: { columns: [{ name: NOTE, type: string }] }
            """);

    floe.update("insert into CH.Events (ID) select 21;");

    assertThat(scene.events("note, twice, origin, tags, id")).containsExactly("\\N|42|erp|[]|21");

    assertThat(floe.error(2004, "INSERT INTO ch.events (twice) SELECT 1")).contains("twice");
    assertThat(floe.error(2004, "INSERT INTO ch.events (orign) SELECT 1"))
        .contains("Did you mean origin?");
    assertThat(floe.error(2004, "INSERT INTO ch.events (id, ID) SELECT 1, 2")).contains("twice");
    assertThat(floe.error(2004, "INSERT INTO ch.events SELECT 1"))
        .contains("note, origin, tags, id");
  }

  @Test
  void aBadValuePassesLocalExpressionsOnItsWayToTheGate() throws Exception {
    scene.sqlite(
        "CREATE TABLE orders (id INTEGER, email TEXT); INSERT INTO orders VALUES (1, 'a'), ('abc',"
            + " 'ab'), (3, 'c')");
    scene.createEvents("id Int64, email String");
    Client floe = scene.connect(Scene.EVENTS.formatted("reject"));

    floe.update(
        "INSERT INTO ch.events SELECT id, upper(email) FROM lite.orders WHERE email LIKE 'a%'");

    assertThat(scene.events("*")).containsExactly("1|A");
    assertThat(floe.row("SELECT row_data FROM floe.rejected"))
        .isEqualTo("{\"id\":\"abc\",\"email\":\"AB\"}");
    assertThat(floe.update("INSERT INTO ch.events SELECT id + 10, email FROM lite.orders").count())
        .isEqualTo(2);
    assertThat(
            floe.error(
                2007,
                "INSERT INTO ch.events SELECT id, email FROM lite.orders ORDER BY upper(email)"))
        .contains("column id", "untouched")
        .doesNotContain("abc");
  }

  @Test
  void equalBatchesAndEqualLoadsAreNotDeduplicated() throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT 1 AS id FROM generate_series(1, 6)");
    scene.clickHouse(
        "CREATE TABLE $db.events (id Int64) ENGINE = MergeTree ORDER BY id SETTINGS"
            + " non_replicated_deduplication_window = 100");
    Client floe = scene.connect();
    floe.update("SET floe.batch_rows = 2");

    floe.update("INSERT INTO ch.events SELECT * FROM pg.orders");
    floe.update("INSERT INTO ch.events SELECT * FROM pg.orders");

    assertThat(scene.events("count()")).containsExactly("12");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ReplacingMergeTree ORDER BY id",
        "SummingMergeTree ORDER BY id",
        "MergeTree PARTITION BY day ORDER BY id",
        "MergeTree ORDER BY id TTL day + INTERVAL 1 DAY"
      })
  void enginesThatShrinkOrSplitTheirRowsAreStagedWhole(String engine) throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g % 7 AS id, 1 AS n, date '2020-01-01' + g AS day FROM"
            + " generate_series(1, 150) g");
    scene.clickHouse("CREATE TABLE $db.events (id Int32, n Int32, day Date) ENGINE = " + engine);

    assertThat(scene.connect().update("INSERT INTO ch.events SELECT * FROM pg.orders").count())
        .isEqualTo(150);
    assertThat(scene.clickHouseTables()).containsExactly("events");
  }

  @ParameterizedTest
  @CsvSource({"0, SETTINGS parts_to_delay_insert = 150, 1", "400, '', 401", "0, '', 120"})
  @Tag("long")
  void manySmallBatchesAreMergedIfTheyWouldFloodTheTarget(int before, String limit, int after)
      throws Exception {
    scene.postgres("CREATE TABLE orders AS SELECT generate_series(1, 120) AS id");
    scene.clickHouse("CREATE TABLE $db.events (id Int32) ENGINE = MergeTree ORDER BY id " + limit);
    scene.clickHouse("SYSTEM STOP MERGES $db.events");
    scene.clickHouse(
        "INSERT INTO $db.events SELECT number FROM numbers(%s) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1, async_insert = 0"
            .formatted(before));
    Client floe =
        scene.connect("", config -> config.replace("schema: ", "fetch_size: 1, schema: "));

    floe.update("INSERT INTO ch.events SELECT * FROM pg.orders");

    assertThat(scene.events("count(), uniqExact(_part)"))
        .containsExactly(before + 120 + "|" + after);
  }

  @Test
  void aTableCanBeLoadedFromItselfAndFromNothing() throws Exception {
    scene.createEvents("id Int64");
    scene.clickHouse("INSERT INTO $db.events SELECT number FROM numbers(70000)");
    Client floe = scene.connect();

    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM ch.events").count())
        .isEqualTo(70_000);
    assertThat(floe.update("INSERT INTO ch.events SELECT * FROM ch.events WHERE id < 0").count())
        .isZero();
    assertThat(floe.row(OUTCOME)).isEqualTo("success|published|0|0|0|0|0");
    assertThat(scene.events("count()")).containsExactly("140000");
  }

  @Test
  void thePlanShowsTheGateAndRunsNothing() throws Exception {
    Client floe = orders("pg", "reject");
    floe.update("SET clickhouse.max_insert_threads = 2");

    assertThat(floe.plan(load("pg")))
        .containsSubsequence(
            "ClickHouseWrite(",
            "append",
            "staged",
            "max_insert_threads=2",
            "\n  Gate(",
            "reject",
            "not_null(email)",
            "cast_error(amount)",
            "unique(id)",
            "\n    Scan(",
            "WHERE t.\"status\" = 'pending'");
    assertThat(scene.events("*")).isEmpty();
    assertThat(floe.rows("SELECT * FROM floe.runs")).isEmpty();
  }

  @Test
  void onlyClickHouseTablesAreWritten() throws Exception {
    scene.sqlite("CREATE TABLE orders (id INTEGER)");
    scene.clickHouse("CREATE VIEW $db.v AS SELECT 1 AS id");
    Client floe = scene.connect();
    assertThat(floe.error(2006, "INSERT INTO lite.orders SELECT 1")).contains("read-only");
    assertThat(floe.error(4009, "INSERT INTO ch.v SELECT 1")).contains("is a view");
  }

  @Test
  void severalEntitiesOfOneTargetNeedAChoice() throws Exception {
    scene.createEvents("id Int64, email Nullable(String)");
    Client floe =
        scene.connect(
            Scene.EVENTS.formatted("reject")
                + "  - { name: loose, sink: { accepted: { clickhouse: { connection: ch, table:"
                + " events } } } }");

    assertThat(floe.error(1005, "INSERT INTO ch.events SELECT 1, NULL")).contains("events, loose");
    floe.update("SET floe.entity = loose");
    assertThat(floe.update("INSERT INTO ch.events SELECT 1, NULL").count()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "lite"})
  void hostileNamesAndValuesStayText(String source) throws Exception {
    String table = "\"../x'; DROP TABLE t; -- ?{fn a}\"";
    String column = "\"имя`\\ \"\"q\"\" %s?\"";
    String value = "'o''b\\ ?; {d ''1''} --'";
    scene.source(
        source,
        "CREATE TABLE %s (%s text); INSERT INTO %1$s VALUES (%s), ('other'), (NULL)"
            .formatted(table, column, value));
    scene.clickHouse(
        "CREATE TABLE $db.%s (%s String) ENGINE = MergeTree ORDER BY tuple()"
            .formatted(table, column.replace("\\", "\\\\")));
    Client floe = scene.connect();
    floe.update("SET floe.severity = reject");

    floe.update(
        "INSERT INTO ch.%1$s SELECT * FROM %2$s.%1$s WHERE %3$s = %4$s OR %3$s IS NULL"
            .formatted(table, source, column, value));

    assertThat(floe.rows("SELECT * FROM ch.%s WHERE %s = %s".formatted(table, column, value)))
        .containsExactly("o'b\\ ?; {d '1'} --");
    assertThat(floe.row("SELECT entity FROM floe.rejected"))
        .isEqualTo("ch.../x'; DROP TABLE t; -- ?{fn a}");
  }
}
