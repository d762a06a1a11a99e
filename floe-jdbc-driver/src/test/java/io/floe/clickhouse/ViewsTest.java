package io.floe.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.floe.sandbox.proxy.Fault;
import io.floe.testing.Client;
import io.floe.testing.Sales;
import io.floe.testing.SceneTest;
import io.floe.testing.Servers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged loads of a table that feeds materialized views. */
@Tag(Servers.ANY_RELEASE)
class ViewsTest extends SceneTest {
  /** Each view reads $events, and its table's name starts with $. */
  private static final String VIEWS =
      """
      CREATE TABLE $db.$events (id Int64, day Date, amount Int64, twice Int64 MATERIALIZED amount * 2, next ALIAS id + 1)
        ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id;
      CREATE TABLE $db.$states (day Date, ids AggregateFunction(uniqExact, Int64), amount SimpleAggregateFunction(sum, Int64))
        ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(day) ORDER BY day;
      CREATE MATERIALIZED VIEW $db.$v1 TO $db.$states AS SELECT day, uniqExactState(id) AS ids, sum(twice) AS amount FROM $db.$events GROUP BY day;
      CREATE TABLE $db.$between (month Date, amount Int64) ENGINE = Null;
      CREATE MATERIALIZED VIEW $db.$v2 TO $db.$between AS SELECT toStartOfMonth(s.day) AS month, s.amount AS amount FROM $db.$states AS s;
      CREATE TABLE $db.$years (year UInt16, amount Int64, kind String DEFAULT 'sale') ENGINE = SummingMergeTree ORDER BY (year, kind);
      CREATE MATERIALIZED VIEW $db.$v3 TO $db.$years AS SELECT sum(amount) AS amount, toYear(month) AS year FROM $db.$between GROUP BY year;
      CREATE MATERIALIZED VIEW $db.$v4 TO $db.$years AS SELECT toYear(day) AS year, toInt64(1) AS amount, 'count' AS kind FROM $db.$events;
      CREATE MATERIALIZED VIEW $db.$named ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id AS
        SELECT $db.$events.id AS id, $events.day AS day, names.name AS name FROM $db.$events LEFT JOIN $db.names ON names.id = $events.id
        WHERE $events.id IN (SELECT id FROM $db.$events WHERE amount > 15);
      CREATE MATERIALIZED VIEW $db.`$odd 'name` ENGINE = MergeTree ORDER BY tuple() AS
        WITH 'FROM $db.events' AS text SELECT next, length(text) AS size FROM $db.$events;
      """;

  private static final List<String> CONTENT =
      List.of(
          "SELECT day, uniqExactMerge(ids), sum(amount) FROM $db.$states GROUP BY day",
          "SELECT year, kind, sum(amount) FROM $db.$years GROUP BY year, kind",
          "SELECT * FROM $db.$named",
          "SELECT * FROM $db.`$odd 'name`");

  private static String prefixed(String sql, String prefix) {
    return sql.replaceAll("\\$(?!db)", prefix);
  }

  private void createSalesWithTotals() throws IOException {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\n"
            + Sales.totals("totals", "", "events")
            + "INSERT INTO $db.events "
            + Sales.THREE_MONTHS);
  }

  /**
   * The views' tables must be as those of a twin, into which ClickHouse itself got the target's
   * rows.
   */
  private void assertViewsAsAfterAPlainInsert() throws IOException {
    for (String table : List.of("events", "states", "years", "named", "odd 'name")) {
      scene.clickHouse("TRUNCATE TABLE $db.`twin_" + table + "`");
    }
    scene.clickHouse("INSERT INTO $db.twin_events SELECT id, day, amount FROM $db.events");
    for (String query : CONTENT) {
      assertThat(scene.clickHouseRows(prefixed(query, "")))
          .as(query)
          .isNotEmpty()
          .isEqualTo(scene.clickHouseRows(prefixed(query, "twin_")));
    }
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void cascadesJoinsAndInnerTablesComeOutAsAfterAPlainInsert() throws Exception {
    scene.clickHouse(
        "CREATE TABLE $db.names ENGINE = MergeTree ORDER BY id AS SELECT toInt64(number) AS id, 'n' || toString(id) AS name FROM numbers(4)");
    scene.clickHouseScript(prefixed(VIEWS, "") + prefixed(VIEWS, "twin_"));
    Client plain = scene.connect();
    Client merging = scene.connect(Sales.keyed("merge_scd1"));

    for (int time = 0; time < 2; time++) {
      plain.update("INSERT INTO ch.events " + Sales.THREE_MONTHS + " SETTINGS floe.batch_rows = 3");
      assertThat(plain.row("SELECT publish FROM floe.last_run")).isEqualTo("staged");
      assertViewsAsAfterAPlainInsert();
    }
    plain.update(
        "INSERT OVERWRITE ch.events VALUES (1, '2023-12-01', 16), (2, '2024-02-01', 17), (3, '2024-04-01', 18)");
    assertViewsAsAfterAPlainInsert();
    merging.update("INSERT INTO ch.events VALUES (2, '2024-04-02', 19), (7, '2024-05-01', 1)");
    assertViewsAsAfterAPlainInsert();
    plain.update(
        "INSERT OVERWRITE ch.events VALUES (8, '2024-04-09', 2) SETTINGS floe.overwrite = 'partitions'");
    assertViewsAsAfterAPlainInsert();
    // They still work.
    scene.clickHouse("INSERT INTO $db.events VALUES (9, '2024-06-01', 99)");
    assertViewsAsAfterAPlainInsert();
    assertThat(scene.events("id")).containsExactly("1", "7", "8", "9");
  }

  @Test
  void anOverwriteWithNoRowsEmptiesTheViewsToo() throws Exception {
    createSalesWithTotals();
    scene.clickHouseScript(
        "CREATE MATERIALIZED VIEW $db.ids ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events;\nINSERT INTO $db.events "
            + Sales.THREE_MONTHS);

    scene
        .connect()
        .update(
            "INSERT OVERWRITE ch.events SELECT * FROM ch.events WHERE id < 0 SETTINGS floe.allow_empty = true");

    assertThat(
            scene.clickHouseRows("SELECT amount FROM $db.totals UNION ALL SELECT id FROM $db.ids"))
        .isEmpty();
  }

  @Test
  void explainSaysWhatReadersSee() throws Exception {
    scene.clickHouse(Sales.EVENTS);
    Client floe = scene.connect();
    String load = "INSERT OVERWRITE ch.events " + Sales.THREE_MONTHS;
    assertThat(floe.plan(load)).contains("readers_see=[all or nothing]");
    assertThat(floe.plan(load + " SETTINGS floe.publish = 'direct'"))
        .contains("no rows, then batches arriving");

    scene.clickHouseScript(Sales.totals("totals", "", "events"));

    assertThat(floe.plan(load))
        .contains("the target changes at once, then " + scene.name + ".totals is rebuilt whole");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void aViewRunsUnderTheSessionsSettings() throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\n"
            + """
            CREATE TABLE $db.names (id Int64, name String) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE $db.named (name Nullable(String)) ENGINE = MergeTree ORDER BY tuple();
            CREATE MATERIALIZED VIEW $db.namer TO $db.named AS SELECT name FROM $db.events LEFT JOIN $db.names USING id
            """);

    scene
        .connect()
        .update("INSERT INTO ch.events VALUES (1, '2024-01-01', 1) SETTINGS join_use_nulls = 1");

    assertThat(scene.clickHouseRows("SELECT isNull(name) FROM $db.named")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"toInt8", "toUUID", "toIPv4"})
  void aViewThatFailsLeavesEveryTableUntouchedAndShowsNoValue(String function) throws Exception {
    createSalesWithTotals();
    scene.clickHouse(
        "CREATE MATERIALIZED VIEW $db.fussy ENGINE = MergeTree ORDER BY n AS SELECT "
            + function
            + "('x' || toString(amount)) AS n FROM $db.events");

    assertThat(scene.connect().error(3007, "INSERT INTO ch.events VALUES (5, '2024-01-01', 4711)"))
        .contains("untouched")
        .doesNotContain("x4711");

    assertThat(scene.events("id")).hasSize(4);
    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .containsExactly("1|10", "2|50", "3|40");
    assertThat(scene.stagingTables()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ENGINE = Memory AS SELECT id FROM $db.events; writes to the Memory table
          ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events WHERE day NOT IN (SELECT month + 100 FROM $db.totals); also reads
          ENGINE = MergeTree ORDER BY id AS SELECT id FROM $db.events WHERE day NOT IN (SELECT month + 100 FROM $db.plain); also reads
          """)
  void aViewThatCannotBeShadowedIsFedDirectlyAndNeverRebuilt(String view, String reason)
      throws Exception {
    createSalesWithTotals();
    scene.clickHouse("CREATE VIEW $db.plain AS SELECT * FROM $db.totals");
    scene.clickHouse("CREATE MATERIALIZED VIEW $db.odd " + view);
    Client floe = scene.connect();

    floe.update("INSERT INTO ch.events VALUES (5, '2024-01-01', 1)");

    assertThat(floe.row("SELECT publish FROM floe.last_run")).isEqualTo("direct");
    assertThat(scene.clickHouseRows("SELECT id FROM $db.odd")).containsExactly("5");
    assertThat(floe.error(4009, "INSERT OVERWRITE ch.events VALUES (6, '2024-01-01', 1)"))
        .contains(".odd", reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"totals", "buffered"})
  void aTableThatAnotherSourceFeedsTakesAppendsAndIsNeverRebuilt(String fed) throws Exception {
    createSalesWithTotals();
    scene.clickHouseScript(
        """
        CREATE TABLE $db.refunds AS $db.events;
        CREATE TABLE $db.buffered AS $db.totals ENGINE = Buffer($db, totals, 1, 10, 100, 1, 100, 1, 10000);
        CREATE MATERIALIZED VIEW $db.other TO $db.%s AS SELECT day AS month, amount FROM $db.refunds
        """
            .formatted(fed));
    String rows = " ch.events VALUES (5, '2024-01-01', 1) SETTINGS floe.rebuild_views = true";

    assertThat(scene.connect().error(4009, "INSERT OVERWRITE" + rows))
        .contains(".totals is also fed by", ".other");
    assertThat(scene.connect(Sales.keyed("merge_scd1")).error(4009, "INSERT INTO" + rows))
        .contains("also fed by");
    scene.connect().update("INSERT INTO" + rows + ", floe.publish = 'staged'");

    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .containsExactly("1|11", "2|50", "3|40");
  }

  @ParameterizedTest
  @CsvSource({"events, day", "days, month"})
  void historyBehindATtlIsRebuiltOnlyWhenThatIsAskedFor(String table, String column)
      throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\n"
            + Sales.totals("days", "", "events")
            + """
            CREATE TABLE $db.ever AS $db.days;
            CREATE MATERIALIZED VIEW $db.ever_view TO $db.ever AS SELECT * FROM $db.days;
            ALTER TABLE $db.%s MODIFY TTL %s + INTERVAL 50 YEAR;
            INSERT INTO $db.ever VALUES ('1971-06-01', 5)
            """
                .formatted(table, column));
    Client floe = scene.connect();
    String load = "INSERT OVERWRITE ch.events VALUES (5, '2024-02-07', 7)";

    assertThat(floe.error(4009, load)).contains(table + " has a TTL", "floe.rebuild_views");
    assertThat(scene.clickHouseRows(Sales.byMonth("ever"))).containsExactly("6|5");

    floe.update(load + " SETTINGS floe.rebuild_views = true");
    assertThat(scene.clickHouseRows(Sales.byMonth("ever"))).containsExactly("2|7");
  }

  @Test
  void anAppendThatCanBeResentSafelyStaysDirect() throws Exception {
    createSalesWithTotals();
    Client floe = scene.connect();
    String load = "INSERT INTO ch.events VALUES (5, '2024-01-01', 1)";
    for (String table : List.of("events", "totals")) {
      assertThat(floe.plan(load)).contains("publish=[staged]");
      scene.clickHouse(
          "ALTER TABLE $db." + table + " MODIFY SETTING non_replicated_deduplication_window = 10");
    }
    assertThat(floe.plan(load)).contains("publish=[direct]");

    // Equal loads are no repeats, in tables that deduplicate too.
    floe.update(load + " SETTINGS floe.publish = 'staged'");
    floe.update(load + " SETTINGS floe.publish = 'staged'");
    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .containsExactly("1|12", "2|50", "3|40");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aViewThatIsAddedDuringTheLoadIsNotPassedBy(boolean hasViews) throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS + ";\n" + (hasViews ? Sales.totals("totals", "", "events") : ""));
    scene
        .proxy()
        .follow(
            (index, request) -> {
              if (request.contains("FORMAT ArrowStream")) {
                scene.clickHouse(
                    "CREATE MATERIALIZED VIEW $db.late ENGINE = MergeTree ORDER BY amount AS SELECT amount FROM $db."
                        + (hasViews ? "totals" : "events"));
              }
              return Fault.NONE;
            });

    assertThat(scene.connect().error(4006, "INSERT INTO ch.events " + Sales.THREE_MONTHS))
        .contains("views", "untouched");
  }

  @Test
  void appendsAndOverwritesSideBySideLeaveTargetAndViewInAgreement() throws Exception {
    createSalesWithTotals();
    List<Callable<Void>> clients = new ArrayList<>();
    for (String verb : List.of("INTO", "INTO", "OVERWRITE")) {
      Client floe = scene.connect();
      clients.add(
          () -> {
            for (int time = 0; time < 3; time++) {
              floe.update("INSERT " + verb + " ch.events " + Sales.THREE_MONTHS);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      threads.invokeAll(clients).forEach(Futures::getUnchecked);
    } finally {
      threads.shutdown();
    }

    assertThat(scene.clickHouseRows(Sales.byMonth("totals")))
        .isEqualTo(
            scene.clickHouseRows(
                "SELECT toMonth(day) AS m, sum(amount) FROM $db.events GROUP BY m"));
    assertThat(scene.stagingTables()).isEmpty();
  }

  @Test
  void aSettingForReadsHidesNoRowFromTheViews() throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS.replace("MergeTree", "ReplacingMergeTree")
            + ";\n"
            + Sales.totals("totals", "", "events"));
    Client floe = scene.connect();
    floe.update("SET clickhouse.final = 1");
    floe.update(
        "SET clickhouse.additional_table_filters = '{''" + scene.name + ".events'': ''id = 0''}'");

    floe.update("INSERT INTO ch.events VALUES (1, '2024-01-01', 1), (1, '2024-01-01', 2)");
    assertThat(scene.clickHouseRows(Sales.byMonth("totals"))).containsExactly("1|3");

    floe.update(
        "INSERT OVERWRITE ch.events VALUES (2, '2024-02-01', 5) SETTINGS floe.overwrite = 'partitions'");
    assertThat(scene.clickHouseRows(Sales.byMonth("totals"))).containsExactly("1|2", "2|5");
  }

  @Test
  void twoViewsThatGiveEqualBlocksBothReachATableThatDeduplicates() throws Exception {
    scene.clickHouseScript(
        Sales.EVENTS
            + ";\n"
            + """
            CREATE TABLE $db.ids (id Int64) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 10;
            CREATE MATERIALIZED VIEW $db.first TO $db.ids AS SELECT id FROM $db.events;
            CREATE MATERIALIZED VIEW $db.second TO $db.ids AS SELECT id FROM $db.events
            """);
    Client floe = scene.connect();

    floe.update("INSERT OVERWRITE ch.events VALUES (1, '2024-01-01', 1)");
    floe.update("INSERT INTO ch.events VALUES (1, '2024-01-01', 1)");

    assertThat(scene.clickHouseRows("SELECT id FROM $db.ids")).hasSize(4);
    assertThat(scene.clickHouse("SHOW CREATE $db.ids"))
        .contains("window = 10")
        .doesNotContain("assign_part_uuids");
  }
}
