package io.floe.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import io.floe.testing.SourceDatabase;
import io.floe.testing.Sources;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An entity with a watermark reads only what is new, and loses nothing. */
class IncrementalTest extends SceneTest {
  private static final String TARGET =
      "id Int64, changed Nullable(DateTime64(6, 'UTC')), v Nullable(String)";

  private Client connect(String source, String mode, String watermark) throws Exception {
    return connect(source, mode, watermark, UnaryOperator.identity());
  }

  private Client connect(String source, String mode, String watermark, UnaryOperator<String> edit)
      throws Exception {
    return scene.connect(
        Scene.entity(
            "write_mode: " + mode,
            ("source: { %s: { connection: %s, query: 'SELECT * FROM %sorders' } }, incremental_mode: row, watermark: { %s }, policy: { severity: reject },"
                    + " schema: { primary_key: [id], columns: [{ name: id, type: int64 }, { name: v, type: string, nullable: false }] }")
                .formatted(
                    source.startsWith("jdbc") ? "jdbc" : "odbc",
                    source,
                    source.endsWith("generic_pg") ? scene.name + "." : "",
                    watermark)),
        edit);
  }

  /** The run's rows, its accepted and rejected rows, and those that it passed over. */
  private String run(Client floe) throws Exception {
    floe.rows("CALL floe.run()");
    return floe.row("SELECT rows_total, accepted_total, rejected_total FROM floe.last_run")
        + "|"
        + scene
            .json("report/run_" + floe.row("SELECT run_id FROM floe.last_run") + "/events/run.json")
            .at("/accepted_output/passed_over_count");
  }

  @ParameterizedTest
  @Sources({
    "pg",
    "maria",
    "mysql",
    "lite",
    "generic_pg",
    "jdbc_pg",
    "jdbc_generic_maria",
    "jdbc_generic_mysql",
    "jdbc_mysql",
    "jdbc_lite"
  })
  void anAppendGoesOnFromTheMicrosecond(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE orders (id bigint, changed %s(6), v varchar(9));"
                .formatted(SourceDatabase.isMySqlOrMariaDb(source) ? "datetime" : "timestamp")
            + "INSERT INTO orders VALUES (1, '2023-01-01 00:00:00', 'a'), (2, '2024-03-01 10:00:00.000001', 'b'), (3, '2024-03-01 10:00:00.000002', 'c'), (4, NULL, 'd')");
    scene.createEvents(TARGET);
    Client floe = connect(source, "append", "column: CHANGED");

    assertThat(floe.plan("CALL floe.run()")).doesNotContain(">=");
    assertThat(run(floe)).isEqualTo("4|4|0|0");
    scene.source(
        source,
        "INSERT INTO orders VALUES (5, '2024-03-01 10:00:00.000001', 'late'), (6, '2024-03-01 10:00:00.000002', 'tie'), (7, '2024-03-01 10:00:00.000003', 'next'), (8, NULL, 'none')");

    assertThat(floe.plan("CALL floe.run()"))
        .contains("watermark=[changed]")
        .containsPattern(
            source.matches(".*lite|.*generic.*")
                ? "(?s)Scan.*>= .*2024-02-28"
                : "(?s)Scan.*>= TIMESTAMP '2024-03-01 10:00:00.000002'");
    assertThat(run(floe)).isEqualTo("3|3|0|2");
    assertThat(run(floe)).isEqualTo("0|0|0|3");
    assertThat(scene.events("id")).containsExactly("1", "2", "3", "4", "6", "7", "8");
  }

  @Test
  void aLookbackBringsBackLateAndMendedRowsAndRejectsChangedOnes() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id bigint, changed timestamptz, v text); INSERT INTO orders VALUES (1, '2024-03-01 09:00', NULL), (2, '2024-03-01 09:30', NULL), (3, '2024-03-01 09:40', 'c'), (4, '2024-03-01 10:30', 'd')");
    scene.createEvents(TARGET);
    Client floe = connect("pg", "append", "column: changed, lookback: pt1h");
    assertThat(run(floe)).isEqualTo("4|2|2|0");

    scene.postgres(
        "UPDATE orders SET v = 'mended' WHERE v IS NULL; UPDATE orders SET changed = '2024-03-01 11:00' WHERE id = 3; INSERT INTO orders VALUES (4, '2024-03-01 10:30', 'twin')");

    assertThat(run(floe)).isEqualTo("3|1|2|1");
    assertThat(
            floe.rows(
                "SELECT JSON_VALUE(row_data, '$.v'), JSON_VALUE(errors, '$[0].rule') FROM floe.rejected WHERE run_id = (SELECT run_id FROM floe.last_run)"))
        .containsExactlyInAnyOrder("c|unique", "twin|unique");
    assertThat(scene.events("id, v")).containsExactly("2|mended", "3|c", "4|d");
  }

  @Test
  void rowsThatArePassedOverCountInTheRatio() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, g AS changed, 'v' AS v FROM generate_series(1, 100) g");
    scene.createEvents("id Int64, changed UInt32, v String");
    Client floe =
        connect(
            "pg",
            "append",
            "column: changed, lookback: 18",
            config ->
                config.replace("severity: reject", "severity: reject, max_rejected_ratio: 0.05"));
    run(floe);

    scene.postgres("INSERT INTO orders VALUES (101, 101, NULL)");
    assertThat(run(floe)).isEqualTo("1|0|1|19");
    scene.postgres("INSERT INTO orders VALUES (102, 102, NULL)");
    assertThat(floe.error(4001, "CALL floe.run()")).contains("2 of 21 rows");
  }

  @Test
  void aWatermarkMayBeBeyondASignedLong() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, 1e19 + g AS changed, 'v' AS v FROM generate_series(1, 10) g");
    scene.createEvents("id Int64, changed UInt64, v String");
    Client floe = connect("pg", "append", "column: changed, lookback: 2");
    run(floe);

    assertThat(run(floe)).isEqualTo("0|0|0|3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge_scd1", "merge_scd2"})
  void aMergeTakesChangedRows(String mode) throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id bigint, changed date, v text); INSERT INTO orders VALUES (1, '2024-03-01', 'a'), (2, '2024-03-04', 'b'), (3, '2024-03-05', 'c')");
    scene.createEvents(
        "id Int64, changed Date, v String"
            + (mode.endsWith("2")
                ? ", __floe_is_current Bool, __floe_valid_from DateTime64(6, 'UTC'), __floe_valid_to Nullable(DateTime64(6, 'UTC'))"
                : ""));
    Client floe = connect("pg", mode, "column: changed, lookback: PT6H");
    run(floe);

    scene.postgres(
        "UPDATE orders SET v = 'unseen' WHERE id = 1; UPDATE orders SET v = 'new', changed = '2024-03-06' WHERE id = 3");

    assertThat(run(floe)).isEqualTo("2|2|0|0");
    assertThat(String.join(" ", scene.events("id, v")))
        .isEqualTo(mode.endsWith("2") ? "1|a 2|b 3|c 3|new" : "1|a 2|b 3|new");
  }

  @Test
  void aTimeInTheFutureIsNotTheHighestEvenOnceItHasPassed() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id bigint, changed timestamptz, v text); INSERT INTO orders VALUES (1, '2024-03-01', 'a'), (2, '2199-01-01', 'far')");
    scene.createEvents(TARGET);
    Client floe = connect("pg", "append", "column: changed");
    run(floe);
    // As if that run had read a row which was then a moment ahead.
    String moment =
        scene.postgres(
            "INSERT INTO orders VALUES (3, now(), 'near') RETURNING changed AT TIME ZONE 'UTC'");
    scene.clickHouse("INSERT INTO $db.events VALUES (3, '" + moment + "', 'near')");

    scene.postgres("INSERT INTO orders VALUES (4, '2024-03-02', 'between')");

    assertThat(run(floe)).isEqualTo("1|1|0|3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "jdbc_pg", "lite"})
  void aWallClockIsReadInItsZone(String source) throws Exception {
    scene.source(
        source,
        "CREATE TABLE orders (id bigint, changed timestamp, v text); INSERT INTO orders VALUES (1, '2024-03-01 09:59:59', 'a'), (2, '2024-03-01 10:00:00.5', 'b')");
    scene.createEvents("id Int64, changed DateTime('Asia/Tokyo'), v String");
    Client floe =
        connect(
            source,
            "append",
            "column: changed",
            config ->
                config.replaceFirst(
                    "(  " + source + ": \\{ \\w+: \\{ )", "$1time_zone: America/Los_Angeles, "));
    run(floe);

    scene.source(
        source,
        "INSERT INTO orders VALUES (3, '2024-03-01 10:00:00.25', 'c'), (4, 'infinity', 'bad')");

    assertThat(run(floe)).isEqualTo("2|1|1|1");
    assertThat(scene.events("id, toString(changed, 'UTC')"))
        .containsExactly("1|2024-03-01 17:59:59", "2|2024-03-01 18:00:00", "3|2024-03-01 18:00:00");
  }

  @Test
  void afterAPartialRunTheNextStartsWhereThatOneDid() throws Exception {
    scene.postgres(
        "CREATE TABLE orders (id bigint, changed numeric, v text); INSERT INTO orders VALUES (1, 1.5, 'a'), (2, 2.5, 'b')");
    scene.createEvents(
        "id Int64, changed Decimal(9, 2), v String TTL toDateTime(4000000000 + throwIf(v = 'bad'))");
    Client floe = connect("pg", "append", "column: changed");
    run(floe);
    scene.postgres("INSERT INTO orders VALUES (9, 9.5, 'i'), (3, 3.5, 'bad'), (4, 4.5, 'd')");

    for (int attempt = 0; attempt < 2; attempt++) {
      floe.refuses(
          attempt == 0 ? 4005 : 3007,
          "CALL floe.run() SETTINGS floe.publish = 'direct', floe.batch_rows = 1");
    }
    floe.rows("CALL floe.run() SETTINGS floe.dry_run = true");
    floe.update("CALL floe.purge(TIMESTAMP '2999-01-01 00:00:00')");
    scene.postgres("UPDATE orders SET v = 'c' WHERE id = 3");

    assertThat(run(connect("pg", "append", "column: changed"))).isEqualTo("2|2|0|2");
    assertThat(run(floe)).isEqualTo("0|0|0|1");
    assertThat(scene.events("id")).containsExactly("1", "2", "3", "4", "9");
  }

  @Test
  void aSourceThatCannotFilterGivesTheSameLoad() throws Exception {
    scene.postgres(
        "CREATE TABLE orders AS SELECT g AS id, (g * 10)::text AS changed, 'v' AS v FROM generate_series(1, 20) g");
    scene.createEvents("id Int64, changed Int32, v String");
    Client floe = connect("pg", "append", "column: changed");
    run(floe);

    scene.postgres(
        "INSERT INTO orders VALUES (21, '1000', 'v'), (22, '99', 'old'), (23, 'soon', 'v')");

    assertThat(run(floe)).isEqualTo("2|1|1|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      overwrite | column: changed                 | 1003 | cannot overwrite
      append    | lookback: PT1H                  | 1003 | column is missing
      append    | column: changed, lookback: 1h   | 1003 | PT1H
      append    | column: changed, lookback: -5   | 1003 | not a lookback
      append    | column: changed, lookback: 5    | 1003 | ISO 8601
      append    | column: id, lookback: P1D       | 1003 | Write a number
      append    | column: chnged                  | 2004 | changed?
      append    | column: loaded                  | 2004 | does not feed
      append    | column: v                       | 4009 | a date or a timestamp
      """)
  void aMistakeIsNamed(String mode, String watermark, int code, String words) throws Exception {
    scene.postgres("CREATE TABLE orders (id bigint, changed timestamp, v text)");
    scene.createEvents(TARGET + ", loaded DateTime DEFAULT now()");

    assertThat(
            Client.refusal(code, () -> connect("pg", mode, watermark).rows("CALL floe.run()"))
                .getMessage())
        .contains(words);
  }
}
