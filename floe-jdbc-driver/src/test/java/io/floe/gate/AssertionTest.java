package io.floe.gate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floe.testing.Client;
import io.floe.testing.Scene;
import io.floe.testing.SceneTest;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Predicates over all of a load's accepted rows. */
class AssertionTest extends SceneTest {
  /** The last row is rejected. */
  private static final String LOAD =
      """
      INSERT INTO ch.events VALUES (1, 10.10, 'ada', CURRENT_TIMESTAMP), (2, 19.90, 'bob', TIMESTAMP '2020-01-01 00:00:00'),
        (9223372036854775807, NULL, 'bob', NULL), (4, 'many', 'zoe', NULL) SETTINGS floe.batch_rows = 3""";

  @BeforeEach
  void createTheTarget() throws IOException {
    scene.createEvents(
        "id Int64, amount Nullable(Decimal(6, 2)), name String, at Nullable(DateTime64(9, 'UTC'))");
  }

  private Client connect(String severity, Collection<String> expressions) throws Exception {
    return scene.connect(
        Scene.entity(
            "write_mode: append",
            "policy: { severity: reject }, pii: { columns: [{ name: name, strategy: hash }] }, schema: { columns: [{ name: name, type: string }], assertions: ["
                + expressions.stream()
                    .map(
                        sql ->
                            "{ name: \"%1$s\", expression: \"%1$s\", severity: %2$s }"
                                .formatted(sql, severity))
                    .collect(joining(", "))
                + "] }"));
  }

  @Test
  void holdsOnlyIfItIsTrueOfTheAcceptedRowsBeforeTheirMasks() throws Exception {
    scene.postgres("CREATE TABLE totals AS SELECT 30.00 AS amount");
    List<String> hold =
        List.of(
            "count(*) = 3",
            "count(amount) = 2 AND count(DISTINCT name) = 2",
            "sum(amount) = (SELECT amount FROM pg.totals)",
            "avg(amount) = 15",
            "sum(id) = 9223372036854775810",
            "max(name) = 'bob' AND min(name) = 'ada'",
            "max(at) > CURRENT_TIMESTAMP - INTERVAL '1' DAY",
            "count(*) FILTER (WHERE amount > 15) = 1",
            "count() > (SELECT count(*) FROM ch.events)",
            "(SELECT max(amount) FROM pg.totals) > 0",
            "count(*) FILTER (WHERE amount < (SELECT amount FROM pg.totals)) = 2");
    List<String> fail =
        List.of(
            "count(*) = 4",
            "sum(amount) FILTER (WHERE id < 0) >= 0",
            "1 / (count(*) - 3) = 0",
            "sum(1 / (id - 1)) = 0",
            "count(*) = (SELECT amount FROM pg.totals WHERE false)");
    Client floe = connect("warn", Stream.concat(hold.stream(), fail.stream()).toList());

    assertThat(floe.update(LOAD).count()).isEqualTo(3);

    assertThat(
            floe.rows(
                "SELECT rule_name FROM floe.violations WHERE severity = 'warn' AND violations = 1 AND column_name IS NULL"))
        .isEqualTo(fail);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "floe.publish = 'staged'",
        "floe.publish = 'direct'",
        "floe.dry_run = true",
        "floe.severity = 'warn'"
      })
  void abortsBeforePublicationAndNamesEachThatFails(String setting) throws Exception {
    Client floe = connect("abort", List.of("count(*) > 9", "count(*) > 0", "min(id) = 0"));

    assertThat(floe.error(4001, LOAD + ", " + setting))
        .contains("the assertion count(*) > 9, the assertion min(id) = 0", "untouched");

    assertThat(floe.rows("SELECT rule_name FROM floe.violations WHERE severity = 'abort'"))
        .containsExactly("count(*) > 9", "min(id) = 0");
    assertThat(scene.events("id")).isEmpty();
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void isJudgedOfNoRowsAndOfMoreThanFitInMemory() throws Exception {
    Client floe = connect("abort", List.of("sum(id) = 44999850000 AND count(*) = 300000"));
    String load =
        "INSERT INTO ch.events (id, name) SELECT * FROM TABLE(floe.native_query('ch', 'SELECT number, ''a'' AS name FROM numbers(%s)')) SETTINGS floe.memory_limit = '8MiB', floe.dry_run = true";

    floe.refuses(4001, load.formatted(0));
    assertThat(floe.update(load.formatted(300_000)).count()).isEqualTo(300_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      amount > 0                          | 2002 | not being grouped
      sum(amount)                         | 2002 | not a condition
      sum(amont) > 0                      | 2002 | amont
      count(*) > (SELECT 1 FROM ch.nope)  | 2003 | nope
      count(*) >                          | 2001 | assertion
      """)
  void refusesAMistakeBeforeAnyRowIsRead(String expression, int code, String reason)
      throws Exception {
    assertThat(connect("warn", List.of(expression)).error(code, "EXPLAIN " + LOAD))
        .contains("The assertion " + expression, reason);
  }

  @Test
  void aSubqueryThatFailsFailsTheLoadAndIsNoViolation() throws Exception {
    scene.postgres("CREATE VIEW broken AS SELECT 1 / (g - 1) AS n FROM generate_series(1, 1) g");
    Client floe = connect("warn", List.of("count(*) > (SELECT n FROM pg.broken)"));

    assertThat(floe.error(3006, LOAD)).contains("untouched");
    assertThat(floe.rows("SELECT * FROM floe.violations WHERE severity = 'warn'")).isEmpty();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("floe-assertion");
  }

  @Test
  void isJudgedOfTheReadThatIsPublished() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.months (id Int32, m Int32) ENGINE = MergeTree PARTITION BY m ORDER BY id");
    scene.clickHouse("INSERT INTO $db.months VALUES (1, 1)");
    Client floe =
        scene.connect(
            Scene.entity(
                    "write_mode: append",
                    "policy: { severity: reject }, schema: { primary_key: [id], columns: [{ name: id, type: int32 }], assertions: [{ name: two, expression: count(*) = 2 }] }")
                .replace("table: events", "table: months"));

    assertThat(
            floe.update(
                    "INSERT OVERWRITE ch.months VALUES (1, 2), (2, 2), (3, 2) SETTINGS floe.overwrite = 'partitions'")
                .count())
        .isEqualTo(2);
  }

  @Test
  void neitherAReplayNorAVerificationJudgesIt() throws Exception {
    scene.postgres(
        "CREATE TABLE t AS SELECT g AS id, nullif(g::text, '2') AS name FROM generate_series(1, 3) g");
    Client floe =
        scene.connect(
            Scene.entity(
                "write_mode: merge_scd1",
                "source: { odbc: { connection: pg, query: SELECT * FROM t } }, policy: { severity: reject },"
                    + " schema: { primary_key: [id], columns: [{ name: id, type: int64 }], assertions: [{ name: two, expression: count(*) = 2 }] }"));
    floe.rows("CALL floe.run()");
    scene.postgres("UPDATE t SET name = 'late'");

    floe.rows("CALL floe.replay()");

    assertThat(scene.events("id")).containsExactly("1", "2", "3");
    assertThat(floe.row("CALL floe.verify()")).isEqualTo("events|false|3|0|0|0|2");
  }
}
